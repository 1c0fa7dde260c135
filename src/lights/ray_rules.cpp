#include "lights/ray_rules.hpp"

namespace smear {

LightLinking::LightLinking(std::vector<const LightLink*> links) : links_(std::move(links)) {
    for (const LightLink* link : links_) numbers_.emplace(link, numbers_.size());
}

std::uint32_t LightLinking::number_of(const LightLink* link) const {
    return link != nullptr ? numbers_.at(link) : no_index;
}

std::uint32_t LightLinking::class_with(std::uint32_t receiver, std::uint32_t link) {
    std::vector<std::uint32_t> named = classes_[receiver];
    if (const auto place = std::ranges::lower_bound(named, link); place == named.end() || *place != link)
        named.insert(place, link);
    const auto [entry, is_new] = known_.try_emplace(named, classes_.size());
    if (!is_new) return entry->second;
    if (classes_.size() == 1U << class_bits)
        links_[link]->place.fail("",
                                 "the lights' links sort the shapes into more than the limit of 65536 different sets");
    classes_.push_back(std::move(named));
    return entry->second;
}

std::uint32_t LightLinking::receiver_bits(std::uint32_t link) const {
    std::uint32_t bits = link == no_index ? ~0U : 0;
    for (std::uint32_t receiver = 0; bits != ~0U && receiver < classes_.size(); ++receiver)
        bits |= lights(link, receiver) ? receiver_bit(receiver) : 0;
    return bits;
}

}  // namespace smear
