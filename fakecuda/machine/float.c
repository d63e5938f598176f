/* Floating-point instructions. An f32 or a smaller float is computed as a double, exactly or
 * rounded to odd, and then rounded once to its type. A double is computed by the CPU, in the
 * rounding mode that is asked for. */
#include "fakecuda/machine/arithmetic.h"

#include <fenv.h>
#include <math.h>

#define HIGH_WORD (~UINT64_C(0xffffffff))

/* Rounding this to a narrower type gives the same as rounding the exact sum. */
static double sum_rounded_to_odd(double a, double b, unsigned rounding)
{
    double total = a + b, part = total - a, error = (a - (total - part)) + (b - part);

    if (total == 0 && rounding == ROUND_DOWN)
        return -(-a - b);
    if (!isfinite(total) || error == 0 || bits_of(total) & 1)
        return total;
    return double_of(bits_of(total) + ((error > 0) == (total > 0) ? 1 : UINT64_MAX));
}

static double min_or_max(union op op, double a, double b)
{
    double sign = signbit(a) == signbit(b) ? 1 : -1;

    if (op.flags & FLAG_XORSIGN) {
        a = fabs(a);
        b = fabs(b);
    }
    bool a_is_less = a < b || (a == b && signbit(a));
    double chosen = (isnan(a) || isnan(b)) && op.flags & FLAG_NAN  ? NAN
                    : isnan(a)                                     ? b
                    : isnan(b) || a_is_less == (op.code == OP_MIN) ? a
                                                                   : b;
    return op.flags & FLAG_XORSIGN ? copysign(chosen, sign) : chosen;
}

/* The approximate instructions get the nearest result, which a real card may miss by a few bits. */
static double evaluate(union op op, double a, double b, double c, bool is_narrow)
{
    switch (op.code) {
    case OP_ADD:
        return is_narrow ? sum_rounded_to_odd(a, b, op.rounding) : a + b;
    case OP_SUB:
        return is_narrow ? sum_rounded_to_odd(a, -b, op.rounding) : a - b;
    case OP_MUL:
        return a * b;
    case OP_FMA:
        return is_narrow ? sum_rounded_to_odd(a * b, c, op.rounding) : fma(a, b, c);
    case OP_DIV:
        return op.flags & FLAG_APPROX && fabs(b) > 0x1p126 ? a * copysign(0, b) : a / b;
    case OP_RCP:
        return 1 / a;
    case OP_SQRT:
        return a < 0 ? -NAN : sqrt(a);
    case OP_RSQRT:
        return a < 0 ? -NAN : 1 / sqrt(a);
    case OP_SIN:
        return sin(a);
    case OP_COS:
        return cos(a);
    case OP_LG2:
        return log2(a);
    case OP_EX2:
        return exp2(a);
    case OP_TANH:
        return tanh(a);
    case OP_ABS:
        return fabs(a);
    case OP_NEG:
        return -a;
    default:
        return min_or_max(op, a, b);
    }
}

static double evaluate_directed(union op op, double a, double b, double c)
{
    /* Volatile, so that the compiler keeps the arithmetic between the two changes of mode. */
    volatile double operands[] = {a, b, c}, result;

    fesetround(op.rounding == ROUND_ZERO   ? FE_TOWARDZERO
               : op.rounding == ROUND_DOWN ? FE_DOWNWARD
                                           : FE_UPWARD);
    result = evaluate(op, operands[0], operands[1], operands[2], false);
    fesetround(FE_TONEAREST);
    return result;
}

/* A double's NaN keeps its sign and payload. Of several, the hardware takes the second operand's.
 */
static uint64_t compute_double(union op op, double a, double b, double c)
{
    bool is_min_or_max = op.code == OP_MIN || op.code == OP_MAX;
    double first = op.code == OP_DIV && isnan(a) ? a : isnan(b) ? b : isnan(c) ? c : a;

    if (op.flags & FLAG_APPROX && op.flags & FLAG_FTZ) { /* rcp and rsqrt use the high word only */
        double result = evaluate(op, double_of(bits_of(a) & HIGH_WORD), b, c, false);
        return bits_of(float_unpack(&type_infos[TYPE_F64], bits_of(result), true)) & HIGH_WORD;
    }
    if (is_min_or_max ? isnan(a) && isnan(b) : isnan(first))
        return bits_of(first) | QUIET_BIT;
    return bits_of(op.rounding > ROUND_NEAREST ? evaluate_directed(op, a, b, c)
                                               : evaluate(op, a, b, c, false));
}

static unsigned class_of(const struct type_info *type, uint64_t bits)
{
    double value = float_unpack(type, bits, false);

    return isnan(value)                          ? IS_NAN
           : isinf(value)                        ? IS_INFINITE
           : value == 0                          ? IS_ZERO
           : float_unpack(type, bits, true) == 0 ? IS_SUBNORMAL
                                                 : IS_NORMAL;
}

static uint64_t compute_lane(union op op, const struct type_info *type, uint64_t a, uint64_t b,
                             uint64_t c)
{
    bool flushes = op.flags & FLAG_FTZ;
    double x = float_unpack(type, a, flushes), y = float_unpack(type, b, flushes),
           z = float_unpack(type, c, flushes);

    if (op.code == OP_TEST)
        return (class_of(type, a) & op.variant) != 0;
    if (op.code == OP_COMPARE)
        return ((x < y    ? IF_LESS
                 : x == y ? IF_EQUAL
                 : x > y  ? IF_GREATER
                          : IF_UNORDERED) &
                op.variant) != 0;
    return type->bits == 64 ? compute_double(op, x, y, z)
                            : float_pack(type, evaluate(op, x, y, z, true), op);
}

uint64_t float_compute(union op op, uint64_t a, uint64_t b, uint64_t c)
{
    const struct type_info *type = &type_infos[op.types[0]];
    uint64_t low = compute_lane(op, type, a, b, c);

    if (type->lanes == 1)
        return low;
    return low | compute_lane(op, type, a >> 16, b >> 16, c >> 16)
                     << (op.code == OP_COMPARE ? 1 : 16);
}

uint64_t float_accumulate(union op op, uint64_t old, uint64_t b, bool is_shared)
{
    op.code = op.variant == COMBINE_MIN ? OP_MIN : op.variant == COMBINE_MAX ? OP_MAX : OP_ADD;
    op.flags = op.types[0] == TYPE_F32 && !is_shared ? FLAG_FTZ : 0;
    if (op.types[0] == TYPE_F64 && !is_shared && (isnan(double_of(b)) || isnan(double_of(old))))
        return isnan(double_of(b)) ? b : old;
    return float_compute(op, b, old, 0);
}
