// One update of each of many small arrays. The baseline is one launch over a table of them.
#include "bench/kernels/everyday/data.hpp"

namespace bench::everyday_small_arrays {

constexpr char name[] = "Everyday_SMALL_ARRAYS";

/// The sides of the cubes, and the margin that the update leaves alone.
inline std::vector<index> sides_of(const problem& definition) {
  std::vector<index> sides(definition.shape.batches, 16);
  if (definition.label != "alike")
    for (std::size_t i = 0; i < sides.size(); ++i) sides[i] = 10 + static_cast<index>(i * 7 % 13);
  return sides;
}
inline index margin_of(const problem& definition) {
  return definition.label == "interiors" ? 1 : 0;
}

#if BENCH_PROBLEM

std::vector<problem> problems(const sizing& asked) {
  std::vector<problem> all;
  for (const char* label : {"alike", "unlike", "interiors"}) {
    problem made{
        .shape = {.batches = whole_parts(asked.size, 4096)}, .label = label, .accumulates = true};
    for (const index side : sides_of(made)) made.size += side * side * side;
    made.buffers = {output("u", made.size, small_numbers(1))};
    made.bytes_read = made.bytes_written = 8 * real(made.size);
    all.push_back(made);
  }
  return all;
}

const registration added = add_kernel(name, problems, {.reps = 2, .size = index{2048} * 4096});

#elif BENCH_HOST

static rep baseline(pointer_workspace& data) {
  return [sides = sides_of(data.definition()), margin = margin_of(data.definition()),
          all = data.pointer("u")] {
    double* u = all;
    for (const index side : sides) {
      const index n = side - 2 * margin;
      host::serial::for_each(n, n, n, [&](index i, index j, index k) {
        double& value = u[((i + margin) * side + j + margin) * side + k + margin];
        value = 0.5 * value + 1;
      });
      u += side * side * side;
    }
  };
}

const registration added = add_baseline(name, host::base_seq, baseline);

#elif BENCH_CUDA

/// A block's share of a cube.
struct share {
  double* u;
  unsigned side, first;
};
constexpr unsigned rounds = 4;

template <unsigned Margin>
__global__ void update_shares(const share* shares) {
  const share own = shares[blockIdx.x];
  const unsigned n = own.side - 2 * Margin;
  double *places[rounds], values[rounds];
  for (unsigned round = 0; round < rounds; ++round) {
    const unsigned i = own.first + round * gpu::block_size + threadIdx.x;
    const unsigned at =
        Margin == 0
            ? i
            : ((i / n / n + Margin) * own.side + i / n % n + Margin) * own.side + i % n + Margin;
    places[round] = i < n * n * n ? own.u + at : nullptr;
    values[round] = i < n * n * n ? own.u[at] : 0;
  }
  for (unsigned round = 0; round < rounds; ++round)
    if (places[round] != nullptr) *places[round] = 0.5 * values[round] + 1;
}

static rep baseline(pointer_workspace& data) {
  const index margin = margin_of(data.definition());
  std::vector<share> shares;
  double* u = data.pointer("u");
  for (const index side : sides_of(data.definition())) {
    const index n = side - 2 * margin;
    for (unsigned first = 0; first < n * n * n; first += rounds * gpu::block_size)
      shares.push_back({u, static_cast<unsigned>(side), first});
    u += side * side * side;
  }
  const std::shared_ptr<void> table(gpu::allocate(shares.size() * sizeof(share)), gpu::release);
  gpu::transfer(table.get(), shares.data(), shares.size() * sizeof(share));
  const auto kernel = margin == 0 ? update_shares<0> : update_shares<1>;
  return [=, blocks = static_cast<unsigned>(shares.size())] {
    kernel<<<blocks, gpu::block_size, 0, gpu::stream()>>>(static_cast<const share*>(table.get()));
  };
}

const registration added = add_baseline(name, gpu::variant, baseline);

#elif BENCH_SPANWISE

/// Lets parts of other arrays, end to end, stand for the buffer.
struct scattered_buffer final : array_workspace::any_array {
  sw::queue q;
  std::vector<sw::part_of<double>> parts;
  mutable std::vector<double> values;

  scattered_buffer(const array_workspace& data, std::vector<sw::part_of<double>> pieces)
      : q(data.queue()), parts(std::move(pieces)), values(data.definition().size) {}

  void assign(const void* from) override {
    exchange(const_cast<double*>(static_cast<const double*>(from)), true);
  }
  const void* read() const override {
    exchange(values.data(), false);
    return values.data();
  }

  void exchange(double* next, bool uploads) const {
    for (const sw::part_of<double>& part : parts) {
      const sw::part_of<double> host = sw::as_part(sw::view(next, part.size()));
      sw::copy(q, uploads ? host : part, uploads ? part : host);
      next += part.size();
    }
  }
};

constexpr auto halve = [](auto, double& value) { value = 0.5 * value + 1; };

rep prepare(array_workspace& data) {
  std::vector<sw::point<3>> extents;
  for (const index side : sides_of(data.definition())) extents.emplace_back(side, side, side);
  const auto list = std::make_shared<sw::array_list<double, 3>>(data.queue(), extents);
  data.hold("u", std::make_unique<scattered_buffer>(data, std::vector{list->flat()}));
  return [list, q = data.queue(), margin = margin_of(data.definition())] {
    if (margin == 0) return sw::launch(q, sw::args(sw::update(sw::elements(*list))), halve);
    sw::launch(q, sw::args(sw::update(sw::elements(list->interior(margin)))), halve);
  };
}

/// A launch for each of separate arrays, which the recording merges.
rep prepare_separately(array_workspace& data) {
  const index margin = margin_of(data.definition());
  std::vector<sw::part_of<double>> wholes;
  std::vector<sw::part_of<double, 3>> updated;
  for (const index side : sides_of(data.definition())) {
    sw::array<double, 3> cube(data.queue(), side, side, side);
    const sw::range inside{margin, side - margin};
    wholes.push_back(cube.whole().flat());
    updated.push_back(cube.part(inside, inside, inside));
  }
  data.hold("u", std::make_unique<scattered_buffer>(data, wholes));
  return [updated, q = data.queue()] {
    for (const auto& cube : updated) sw::launch(q, sw::args(sw::update(sw::elements(cube))), halve);
  };
}

const registration added =
    add_spanwise(name, "elements", {{"default", prepare}, {"graph", prepare_separately}});

#endif

}  // namespace bench::everyday_small_arrays
