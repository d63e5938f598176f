/* Floats of every width, to and from a double or an integer. */
#include "fakecuda/machine/arithmetic.h"

#include <math.h>

#define DOUBLE_FRACTION 52
#define DOUBLE_BIAS 1023

static int bias_of(const struct type_info *type)
{
    return (1 << (type->exponent - 1)) - 1;
}

static uint64_t sign_of(const struct type_info *type)
{
    return UINT64_C(1) << (type->exponent + type->fraction);
}

/* e4m3 has no infinity, and only its highest encoding is a NaN, which this returns. */
static uint64_t infinity_of(const struct type_info *type)
{
    return type == &type_infos[TYPE_E4M3X2] ? sign_of(type) - 1
                                            : low_bits(type->exponent) << type->fraction;
}

double float_unpack(const struct type_info *type, uint64_t bits, bool flushes)
{
    uint64_t magnitude = bits & (sign_of(type) - 1), fraction = bits & low_bits(type->fraction);
    uint64_t sign = bits & sign_of(type) ? UINT64_C(1) << 63 : 0,
             exponent = magnitude >> type->fraction;

    if (!exponent && (flushes || !fraction))
        return double_of(sign);
    if (type->fraction == DOUBLE_FRACTION)
        return double_of(bits);
    if (!exponent)
        return copysign(ldexp((double)fraction, 1 - bias_of(type) - (int)type->fraction),
                        double_of(sign));
    exponent = magnitude >= infinity_of(type) ? 2 * DOUBLE_BIAS + 1
                                              : exponent + DOUBLE_BIAS - (uint64_t)bias_of(type);
    return double_of(sign | exponent << DOUBLE_FRACTION |
                     fraction << (DOUBLE_FRACTION - type->fraction));
}

static uint64_t shift_rounding(uint64_t digits, unsigned shift, bool is_negative, unsigned rounding)
{
    uint64_t kept = shift < 64 ? digits >> shift : 0, half = UINT64_C(1) << 63;
    uint64_t rest = shift <= 64 ? digits << (64 - shift) : 1;

    switch (rounding) {
    case ROUND_ZERO:
        return kept;
    case ROUND_DOWN:
    case ROUND_UP:
        return kept + (rest && is_negative == (rounding == ROUND_DOWN));
    case ROUND_AWAY:
        return kept + (rest >= half);
    default:
        return kept + (rest > half || (rest == half && kept & 1));
    }
}

/* The bits of digits * 2^scale, without the sign. */
static uint64_t round_magnitude(const struct type_info *type, uint64_t digits, int scale,
                                bool is_negative, union op op)
{
    int zeroes = __builtin_clzll(digits), exponent = scale + 63 - zeroes + bias_of(type);
    unsigned shift = 63 - type->fraction + (unsigned)(exponent < 1 ? 1 - exponent : 0);
    uint64_t magnitude = shift_rounding(digits << zeroes, shift, is_negative, op.rounding) +
                         ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << type->fraction);
    bool stops_short =
        op.rounding == ROUND_ZERO || op.rounding == (is_negative ? ROUND_UP : ROUND_DOWN);

    /* Tininess is detected after rounding to the full precision. */
    if (op.flags & FLAG_FTZ && exponent < 1)
        return exponent == 0 &&
                       shift_rounding(digits << zeroes, shift - 1, is_negative, op.rounding) >>
                           (type->fraction + 1)
                   ? magnitude
                   : 0;
    return min_u64(magnitude, infinity_of(type) - (stops_short || op.flags & FLAG_FINITE));
}

uint64_t float_pack(const struct type_info *type, double value, union op op)
{
    if (op.flags & FLAG_SAT)
        value = value > 1 ? 1 : value > 0 ? value : 0;
    if (op.flags & FLAG_RELU && value <= 0)
        value = 0;
    uint64_t bits = bits_of(value), sign = bits >> 63 ? sign_of(type) : 0;
    int exponent = (int)(bits >> DOUBLE_FRACTION & 0x7ff);
    if (type->fraction == DOUBLE_FRACTION)
        return isnan(value) ? bits | QUIET_BIT : bits;
    if (isnan(value))
        return sign_of(type) - 1;
    if (isinf(value) || value == 0)
        return sign | (value == 0 ? 0 : infinity_of(type) - !!(op.flags & FLAG_FINITE));
    uint64_t digits = (bits & low_bits(DOUBLE_FRACTION)) | (uint64_t)(exponent > 0)
                                                               << DOUBLE_FRACTION;
    return sign | round_magnitude(type, digits,
                                  exponent + !exponent - DOUBLE_BIAS - DOUBLE_FRACTION, sign, op);
}

static double round_to_integer(double value, unsigned rounding)
{
    return rounding == ROUND_ZERO   ? trunc(value)
           : rounding == ROUND_DOWN ? floor(value)
           : rounding == ROUND_UP   ? ceil(value)
                                    : nearbyint(value);
}

static uint64_t integer_from_float(const struct type_info *to, const struct type_info *from,
                                   double value)
{
    double limit = ldexp(1, (int)to->bits - to->is_signed);
    uint64_t most = low_bits(to->bits - to->is_signed);

    if (isnan(value))
        return to->bits == 64 || from->bits == 64 ? UINT64_C(1) << (to->bits - 1) : 0;
    if (value >= limit)
        return most;
    if (value < 0)
        return !to->is_signed ? 0 : value <= -limit ? ~most : (uint64_t)(int64_t)value;
    return (uint64_t)value;
}

static uint64_t from_integer(union op op, const struct type_info *to, uint64_t value,
                             bool is_negative)
{
    uint64_t most = low_bits(to->bits - to->is_signed);

    if (!to->exponent)
        return !is_negative ? min_u64(value, most) : to->is_signed ? max_u64(value, ~most) : 0;
    if (op.flags & FLAG_SAT || !value)
        return float_pack(to, value && !is_negative, op);
    return (is_negative ? sign_of(to) : 0) |
           round_magnitude(to, is_negative ? -value : value, 0, is_negative, op);
}

static uint64_t convert_lane(union op op, const struct type_info *to, const struct type_info *from,
                             uint64_t bits)
{
    double value = float_unpack(from, bits, op.flags & FLAG_FTZ && op.types[1] == TYPE_F32);

    if (op.flags & FLAG_INTEGRAL)
        value = round_to_integer(value, op.rounding);
    if (!to->exponent)
        return integer_from_float(to, from, value);
    if (isnan(value) && op.flags & FLAG_FTZ && op.types[1] == TYPE_F32)
        value = float_unpack(from, INT32_MAX, false);
    if (isnan(value) && op.rounding == ROUND_AWAY)
        return bits >> (from->fraction - to->fraction);
    if (op.types[0] != TYPE_F32)
        op.flags &= (uint16_t)~FLAG_FTZ;
    if (isnan(value) && !op.flags &&
        ((op.types[0] == TYPE_F32 && op.types[1] == TYPE_BF16) || (to == from && to->bits == 32)))
        return bits << (to->bits - from->bits); /* the payload is kept */
    if (isnan(value) && from->bits == 64 && to->bits < 64 && !(op.flags & FLAG_SAT))
        return (bits >> 63 ? sign_of(to) : 0) | infinity_of(to) |
               ((bits | QUIET_BIT) & low_bits(DOUBLE_FRACTION)) >> (DOUBLE_FRACTION - to->fraction);
    return float_pack(to, value, op);
}

uint64_t convert_compute(union op op, uint64_t a, uint64_t b)
{
    const struct type_info *to = &type_infos[op.types[0]], *from = &type_infos[op.types[1]];

    if (!from->exponent)
        return from_integer(op, to, a, from->is_signed && (int64_t)a < 0);
    if (op.types[0] == TYPE_TF32)
        return convert_lane(op, to, from, a) << (type_infos[TYPE_F32].fraction - to->fraction);
    if (to->lanes == 1)
        return convert_lane(op, to, from, a);
    uint64_t high = from->lanes == 1 ? a : a >> from->bits / 2, low = from->lanes == 1 ? b : a;
    return convert_lane(op, to, from, high) << to->bits / 2 | convert_lane(op, to, from, low);
}
