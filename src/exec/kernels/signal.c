#include <complex.h>
#include <math.h>

#include "exec/kernels/families.h"
#include "exec/shape.h"

/* The first `bins` of a frame's Fourier transform. `roots` holds e^(-2 pi j n / length). */
static void
transform_frame(const double complex *frame, const double complex *roots, size_t length,
                size_t bins, double *spectrum)
{
    for (size_t k = 0; k < bins; k++) {
        double complex sum = 0;

        for (size_t n = 0, turn = 0; n < length; n++) {
            sum += frame[n] * roots[turn];
            turn += turn + k < length ? k : k - length;
        }
        spectrum[k * 2] = creal(sum);
        spectrum[k * 2 + 1] = cimag(sum);
    }
}

static bool
stft(struct ql_call *call)
{
    const struct ql_view *signal = ql_input(call, 0);
    const struct ql_view *window = ql_input(call, 1);
    const struct ql_view *y = ql_output(call, 0);
    int64_t step, length;

    if (!ql_expect_rank(call, signal, 3, 3) || !ql_sizes(call, "frame_step", 1, 0, 1, &step) ||
        !ql_sizes(call, "frame_length", 1, window ? (int64_t)window->count : 0, 1, &length) ||
        (window && !ql_expect_count(call, window, length)))
        return false;

    size_t batch = signal->dims[0], samples = signal->dims[1], parts = signal->dims[2];
    if (length > signal->dims[1] || parts < 1 || parts > 2)
        return ql_refuse(call, "the signal must be real or complex, and at least a frame long");

    int64_t frames = (signal->dims[1] - length) / step + 1;
    int64_t bins = ql_flag(call, "onesided", true) ? length / 2 + 1 : length;
    double complex *roots = ql_scratch(call, length, sizeof *roots);
    double complex *frame = ql_scratch(call, length, sizeof *frame);
    if (!roots || !frame || !QL_EXPECT_DIMS(call, y, signal->dims[0], frames, bins, 2))
        return false;
    for (int64_t n = 0; n < length; n++)
        roots[n] = cexp(-2 * M_PI * I * (double)n / (double)length);
    for (size_t i = 0; i < batch * frames; i++) {
        const double *x = signal->values + (i / frames * samples + i % frames * step) * parts;

        for (int64_t n = 0; n < length; n++, x += parts)
            frame[n] = (parts == 2 ? x[0] + x[1] * I : x[0]) * (window ? window->values[n] : 1);
        transform_frame(frame, roots, length, bins, y->values + i * bins * 2);
    }
    return true;
}

static bool
hadamard_transform(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *y = ql_output(call, 0);

    if (!ql_expect_rank(call, x, 1, QL_MAX_RANK) || !ql_expect_count(call, y, x->count))
        return false;

    size_t size = x->dims[x->rank - 1];
    if (size & (size - 1))
        return ql_refuse(call, "the last axis's size %zu is not a power of two", size);

    double scale = ql_number(call, "scale", 1) / sqrt((double)size);
    for (size_t i = 0; i < y->count; i++)
        y->values[i] = scale * x->values[i];
    for (size_t half = 1; half < size; half *= 2) {
        for (double *low = y->values; low < y->values + y->count; low += 2 * half) {
            for (size_t i = 0; i < half; i++) {
                double difference = low[i] - low[half + i];

                low[i] += low[half + i];
                low[half + i] = difference;
            }
        }
    }
    return true;
}

const struct ql_kernel ql_signal_kernels[] = {
    {"HadamardTransform", hadamard_transform, .inputs = 1},
    {"Stft", stft, .inputs = 1},
    {0},
};
