// RMSNorm and the quantisers. A team owns a row, and its thread t the octets t, t + 128 and so on.
// Later passes over the row find it in the cache.
#include <cmath>

#include <spanwise/launch_teams.hpp>
#include <spanwise/reduce.hpp>

#include "offload/ternary/kernels.hpp"
#include "offload/ternary/octets.hpp"

namespace spanwise::ternary::detail::portable {
namespace {

constexpr int row_threads = 128;

/// Lets `team.sum` find a maximum.
struct largest_magnitude {
  std::uint32_t bits;

  friend largest_magnitude operator+(largest_magnitude left, largest_magnitude right) {
    return left.bits > right.bits ? left : right;
  }
};

SPANWISE_DETAIL_INLINE inline float sum_of_squares(const octet& x) {
  float pairs[4];
  for (int i = 0; i < 4; ++i)
    pairs[i] = x.values[i] * x.values[i] + x.values[i + 4] * x.values[i + 4];
  return (pairs[0] + pairs[2]) + (pairs[1] + pairs[3]);
}

SPANWISE_DETAIL_INLINE inline octet times(octet x, float factor) {
  for (float& value : x.values) value *= factor;
  return x;
}

struct row_settings {
  row_format x, gamma, result;
  index_t length;
  float epsilon;
  bool normalises;

  index_t octets() const { return divide_up(length, octet_size); }

  /// Whether this is a norm of packed rows that all have that type.
  bool is_norm_of(element_type type) const {
    const row_format packed{type, true};
    return normalises && x == packed && gamma == packed && result == packed;
  }
  row_settings norm_of(element_type type) const {
    return {{type, true}, {type, true}, {type, true}, length, epsilon, true};
  }

  SPANWISE_DETAIL_INLINE float own_squares(byte_row row, index_t thread) const {
    float sum = 0;
    with_reader(x, [&]<class Reader>(Reader reader) SPANWISE_DETAIL_INLINE {
      constexpr int batch = std::is_same_v<Reader, any_reader> ? 1 : 3;
      for (index_t first = thread; first < octets(); first += index_t{batch} * row_threads) {
        typename Reader::fetched raw[batch] = {};
        SPANWISE_DETAIL_UNROLL_ON_GPU
        for (index_t i = 0; i < batch; ++i)
          if (const index_t number = first + i * row_threads; number < octets())
            raw[i] = reader.fetch(row, number);
        SPANWISE_DETAIL_UNROLL_ON_GPU
        for (index_t i = 0; i < batch; ++i) sum += sum_of_squares(reader.widened(raw[i]));
      }
    });
    return sum;
  }

  /// What is quantised or stored.
  SPANWISE_DETAIL_INLINE octet value(byte_row row, byte_row factors, float inverse_rms,
                                     index_t number) const {
    octet own = load_octet(x, row, number);
    if (!normalises) return own;
    const octet weights = load_octet(gamma, factors, number);
    for (int i = 0; i < octet_size; ++i)
      own.values[i] = own.values[i] * inverse_rms * weights.values[i];
    return own;
  }
};

SPANWISE_DETAIL_INLINE inline float inverse_rms_of(auto& team, const row_settings& rows, auto row,
                                                   auto squares) {
  team.phase(args(overwrite(squares), read(row)),
             [rows](index_t thread, float& sum, byte_row own)
                 SPANWISE_DETAIL_INLINE { sum = rows.own_squares(own, thread); });
  const auto count = static_cast<float>(rows.length);
  if (const float mean = team.sum(squares) / count + rows.epsilon; !__builtin_isinf(mean))
    return 1 / std::sqrt(mean);

  // The squares overflowed. Shrunk by this, those of no finite row do.
  constexpr float shrink = 0x1p-88F;
  team.phase(args(overwrite(squares), read(row)), [rows](index_t thread, float& sum, byte_row own) {
    sum = 0;
    for (index_t number = thread; number < rows.octets(); number += row_threads)
      sum += sum_of_squares(times(gather_octet(rows.x.type, own, number), shrink));
  });
  return shrink / std::sqrt(team.sum(squares) / count + rows.epsilon * shrink * shrink);
}

/// Rows of bytes, split into octets.
auto octets_of(const auto& rows, element_type type) {
  return tiles(rows, {1, octet_size * size_of(type)});
}

}  // namespace

void transform_rows(const queue& q, const operand<2>& x, const operand<1>& gamma, float epsilon,
                    const operand<2>& result, float* scales) {
  const row_settings rows{
      row_format::of(x), row_format::of(gamma), row_format::of(result), x.extents[1], epsilon,
      epsilon > 0};
  launch_teams(
      q, "transform_rows", threads<row_threads>,
      args(overwrite(slices<0>(result.as<std::byte>())),
           overwrite(elements(on_device(view(scales, x.extents[0])))),
           read(slices<0>(x.as<const std::byte>())), read(gamma.as<const std::byte>()),
           per_thread<float>(), per_thread<largest_magnitude>()),
      [rows](auto& team, index_t, auto out, auto out_scale, auto row, auto factors, auto squares,
             auto magnitudes) SPANWISE_DETAIL_INLINE {
        const float inverse_rms = rows.normalises ? inverse_rms_of(team, rows, row, squares) : 1;
        float scale = 1;
        if (rows.result.type == element_type::i8) {
          team.phase(args(update(magnitudes), read(row), read(factors)),
                     [rows, inverse_rms](index_t thread, largest_magnitude& largest, byte_row own,
                                         byte_row weights) SPANWISE_DETAIL_INLINE {
                       for (index_t number = thread; number < rows.octets();
                            number += row_threads) {
                         const octet values = rows.value(own, weights, inverse_rms, number);
                         for (const float value : values.values)
                           largest = largest + largest_magnitude{magnitude_bits(value)};
                       }
                     });
          scale = activation_scale(team.sum(magnitudes).bits);
        }
        const auto store = [&](row_settings known, float factor) SPANWISE_DETAIL_INLINE {
          team.phase(args(overwrite(chunks(out, index_t{octet_size} *
                                                    ternary_elements::bytes_of(known.result.type))),
                          read(row), read(factors)),
                     [known, inverse_rms, factor](index_t number, view<std::byte> to, byte_row own,
                                                  byte_row weights) SPANWISE_DETAIL_INLINE {
                       store_octet(known.result, to,
                                   times(known.value(own, weights, inverse_rms, number), factor));
                     });
        };
        // With constant settings, a GPU runs under half of the instructions.
        if (spanwise::detail::gpu_pass && rows.is_norm_of(element_type::f32)) {
          store(rows.norm_of(element_type::f32), 1);
        } else if (spanwise::detail::gpu_pass && rows.is_norm_of(element_type::bf16)) {
          store(rows.norm_of(element_type::bf16), 1);
        } else {
          store(rows, scale);
        }
        team.phase(args(overwrite(elements(out_scale))),
                   [scale](index_t, float& to) { to = scale; });
      });
}

double sum_of_magnitudes(const queue& q, const operand<2>& master) {
  double result = 0;
  launch(q, "sum_of_magnitudes",
         args(read(octets_of(master.as<const std::byte>(), master.type)), reduce(sum, result)),
         [type = master.type](point<2>, auto bytes, auto total) {
           const octet own = gather_octet(type, bytes.template slice<0>(0), 0);
           double part = 0;
           for (const float value : own.values) part += std::fabs(value);
           total += part;
         });
  return result;
}

void round_weights(const queue& q, const operand<2>& master, float factor,
                   const operand<2>& levels) {
  launch(q, "round_weights",
         args(overwrite(elements(levels.as<std::int8_t>())), read(master.as<const std::byte>())),
         [factor, type = master.type](point<2> at, std::int8_t& level, auto bytes) {
           const float value = load_element(type, bytes.template slice<0>(at[0]), at[1]) * factor;
           level = static_cast<std::int8_t>((value > 0.5F ? 1 : 0) - (value < -0.5F ? 1 : 0));
         });
}

}  // namespace spanwise::ternary::detail::portable
