#include "materials/graph/evaluator.hpp"

#include "materials/graph/arithmetic.hpp"
#include "materials/graph/lookups.hpp"
#include "materials/graph/patterns.hpp"
#include "materials/graph/shape_reader.hpp"

namespace smear {
namespace {

float* register_memory(std::size_t floats) {
    thread_local std::vector<ConstantColumn> memory;
    memory.resize(max(memory.size(), floats / 16 + 1));
    return reinterpret_cast<float*>(memory.data());
}

SMEAR_INLINE Four8 source_of(const Vec3x8& v, Float8 fourth = 0.0F) { return {v.x, v.y, v.z, fourth}; }

Four8 matrix_column(const Transform8& transform, std::uint32_t index) {
    if (index == 3) return source_of(transform.translation);
    const auto& [x, y, z] = transform.axes;
    return source_of((index == 0 ? x : index == 1 ? y : z) * transform.scale[static_cast<int>(index)]);
}

Four8 camera_column(const GraphScene& scene, std::uint32_t index, Float8 time) {
    if (scene.camera != nullptr) return matrix_column(scene.camera->at(time), index);
    Four8 column{0.0F, 0.0F, 0.0F, 0.0F};
    column[index] = 1.0F;
    return column;
}

Four8 film_of(const GraphScene& scene, Float8 time) {
    if (scene.lens == nullptr) return {1.0F, 1.0F, 0.5F, 0.5F};
    const std::array<Float8, 7> lens = scene.lens->columns_at<7>(time);
    const Float8 per_height = 0.5F / lens[0];
    return {per_height / scene.aspect, per_height, 0.5F - lens[5] / scene.aspect, 0.5F - lens[6]};
}

Four8 read_source(const GraphSource& source, const BoundProgram& bound, const GraphScene& scene, const GraphPoints8& at,
                  ShapeReader& shapes) {
    const auto count = [](Uint8 word, unsigned shift, std::uint32_t mask) { return to_float(word >> shift & mask); };
    switch (source.kind) {
        case SourceKind::position:
            return source_of(source.shift.axis == 0 ? at.position : at.position + shapes.step(source.shift));
        case SourceKind::normal: return source_of(at.normal);
        case SourceKind::true_normal: return source_of(at.true_normal);
        case SourceKind::incoming: return source_of(at.incoming);
        case SourceKind::tangent: return source_of(at.tangent, at.tangent_sign);
        case SourceKind::edge: return source_of(at.edges[source.index]);
        case SourceKind::parametric: return source_of(shapes.local(source.shift));
        case SourceKind::step: return source_of(shapes.step(source.shift));
        case SourceKind::sample: return {at.width, at.ray_length, at.random, bound.seconds_at(at.time)};
        case SourceKind::ray_kind: return {select(has_bits(at.ray, source.index), Float8(1.0F), 0.0F)};
        case SourceKind::ray_depths:
            return {count(at.bounces, 0, 0xFF), count(at.bounces, 8, 0xFF), count(at.bounces, 16, 0xFF),
                    count(at.ray, RayKind::depth_shift, 0xFFFF)};
        case SourceKind::ray_layer: return {count(at.ray, RayKind::layer_shift, 0xFF)};
        case SourceKind::attribute: return shapes.interpolated(source, bound.program().names[source.index]);
        case SourceKind::object_attribute: return shapes.object_attribute(bound.program().names[source.index]);
        case SourceKind::object_matrix: return matrix_column(shapes.transform(), source.index);
        case SourceKind::camera_matrix: return camera_column(scene, source.index, at.time);
        case SourceKind::film: return film_of(scene, at.time);
        case SourceKind::origin: return source_of(broadcast(scene.origin), scene.is_orthographic ? 1.0F : 0.0F);
        case SourceKind::keyed: return source_of(bound.keyed_at(source.index, at.time));
        default: return shapes.interpolated(source, {});
    }
}

std::optional<Four8> read_from_space(const GraphSource& source, const Program& program, const PointSpace& space) {
    switch (source.kind) {
        case SourceKind::object_position: return source_of(space.object_position());
        case SourceKind::object_matrix: return matrix_column(space.transform(), source.index);
        case SourceKind::attribute: return space.attribute(program.names[source.index], false);
        case SourceKind::object_attribute: return space.attribute(program.names[source.index], true);
        default: return std::nullopt;
    }
}

void fill_results(const Columns& columns, float value) {
    columns.for_each_eight([&](std::size_t first) {
        for (std::size_t result = 0; result < 3; ++result) columns.put(result, first, Float8(value));
    });
}

void run_compound(Op op, const Columns& columns, const BoundProgram& bound, RayQueries* rays) {
    const std::uint32_t index = columns.modes.index;
    switch (op) {
        case Op::hash: return run_hash(columns);
        case Op::brick_hash: return run_brick_hash(columns);
        case Op::perlin: return run_perlin(columns);
        case Op::voronoi: return run_voronoi(columns);
        case Op::gabor: return run_gabor(columns);
        case Op::table: return run_table(columns, bound.program().tables[index]);
        case Op::image: return run_image(columns, bound.texture(index), bound.program().images[index].filter);
        case Op::occlusion: return rays != nullptr ? rays->occlusion(columns) : fill_results(columns, 1);
        default: return rays != nullptr ? rays->bevel(columns) : fill_results(columns, 0);
    }
}

}  // namespace

BoundProgram::BoundProgram(const Program& program, TimeSpan shutter)
    : program_(&program),
      shutter_(std::isfinite(shutter.duration()) ? shutter : TimeSpan{}),
      keyed_(program.keyed.size()) {
    for (std::size_t i = 0; i < keyed_.size(); ++i) {
        Vec3f least, most;
        if (std::isfinite(shutter.duration())) {
            keyed_[i].path.add(program.keyed[i], 0, 3, {}, shutter, &keyed_[i].middle, &least, &most);
        } else if (const Vec3f high = program.keyed[i].range(shutter).high.as<float>(); is_finite(high)) {
            keyed_[i].middle = high;
        } else {
            keyed_[i].middle = program.keyed[i].fixed.as<float>();
        }
    }
    for (const GraphImage& image : program.images) {
        Texture& texture = textures_.emplace_back(image.texture);
        if (image.sequence) texture.bitmap = image.sequence->bitmaps[image.sequence->number_at(shutter_.at(0.5))];
    }
}

Float8 BoundProgram::seconds_at(Float8 time) const {
    return mul_add(time, static_cast<float>(shutter_.duration()), static_cast<float>(shutter_.start));
}

Vec3x8 BoundProgram::keyed_at(std::size_t index, Float8 time) const {
    const Keyed& keyed = keyed_[index];
    Vec3x8 values = broadcast(keyed.middle);
    for (int lane = 0; !keyed.path.empty() && lane < lane_count; ++lane) {
        Vec3f value;
        keyed.path.write(time[lane], &value);
        set_lane(values, lane, value);
    }
    return values;
}

GraphRun::GraphRun(const BoundProgram& bound, const GraphScene& scene, std::size_t most_points)
    : bound_(bound),
      scene_(scene),
      registers_{nullptr, (most_points + 15) / 16 * 16, bound.program().constants.data()} {
    registers_.values = register_memory(bound.program().register_count * registers_.stride);
}

void GraphRun::add(const GraphPoints8& points, const PointSpace* space) {
    ShapeReader shapes(scene_, points);
    for (const GraphSource& source : bound_.program().sources) {
        const std::optional<Four8> own =
            space != nullptr ? read_from_space(source, bound_.program(), *space) : std::nullopt;
        const Four8 values = own ? *own : read_source(source, bound_, scene_, points, shapes);
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (source.results[i] != no_slot) values[i].store(registers_[source.results[i]] + count_);
        }
    }
    count_ += lane_count;
}

void GraphRun::run(RayQueries* rays) {
    const std::size_t count = std::exchange(count_, 0);
    const Registers registers = registers_;
    for (std::size_t i = 0; i < bound_.program().images.size(); ++i) bound_.texture(i).bitmap->offer_to_decode();
    for (const Instruction& instruction : bound_.program().instructions) {
        if (!is_arithmetic(instruction.op)) {
            run_compound(instruction.op, {instruction, registers, count}, bound_, rays);
            continue;
        }
        const Operand a = registers.read(instruction.operands[0]), b = registers.read(instruction.operands[1]),
                      c = registers.read(instruction.operands[2]);
        float* result = registers[instruction.results[0]];
        with_arithmetic(
            instruction.op, [&](const auto& function) __attribute__((always_inline)) {
                for (std::size_t i = 0; i < count; i += lane_count)
                    function(a.eight(i), b.eight(i), c.eight(i)).store(result + i);
            });
    }
}

}  // namespace smear
