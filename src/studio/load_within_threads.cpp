#include "studio/load_within_threads.hpp"

#include "render/arena.hpp"

namespace smear {

LoadedScene load_within_threads(std::optional<int> threads, const std::function<LoadedScene(const ThreadRunner&)>& load,
                                const std::atomic<bool>* stop) {
    // JSON is parsed on this thread, before there is an arena to watch the flag.
    StopToken parsing;
    parsing.watch(stop);
    const StopScope scope(parsing);
    throw_if_cancelled();
    return load([&](int threads_of_scene, const std::function<void()>& work) {
        Arena arena(threads.value_or(threads_of_scene));
        const WatchScope watch(arena.stop_token(), stop);
        arena.run(work);
    });
}

}  // namespace smear
