/* A row for each instruction that can run; pattern.h describes the columns. */
#include "fakecuda/ptx/pattern.h"

#define T(name) (UINT32_C(1) << TYPE_##name)
#define UNSIGNED (T(U16) | T(U32) | T(U64))
#define SIGNED (T(S16) | T(S32) | T(S64))
#define INTEGERS (UNSIGNED | SIGNED)
#define WORDS (T(U32) | T(S32))
#define LONGS (T(U64) | T(S64))
#define SHORT_OR_WORD (T(U16) | T(S16) | WORDS)
#define BITS (T(B16) | T(B32) | T(B64))
#define WIDE_BITS (T(B32) | T(B64))
#define BYTES (T(B8) | T(U8) | T(S8))
#define PAIRS (T(U16X2) | T(S16X2))
#define FLOATS (T(F32) | T(F64))
#define HALVES (T(F16) | T(BF16) | T(F16X2) | T(BF16X2))
#define ANY_FLOAT (FLOATS | HALVES)
#define PLAIN (BITS | INTEGERS | FLOATS)
#define STORED (PLAIN | BYTES | HALVES)
#define SINGLES (INTEGERS | T(U8) | T(S8) | FLOATS | T(F16) | T(BF16))

#define ROUNDED "rn|rz|rm|rp"
#define RELATION "eq|ne|lt|le|gt|ge|lo|ls|hi|hs|equ|neu|ltu|leu|gtu|geu|num|nan"
#define SPACES "global|const|shared|shared::cta|local|param|param::entry|param::func"
#define ORDERS "weak|volatile|relaxed|acquire|release|acq_rel|cta|gpu|sys|cluster"
#define HINTS \
    "ca|cg|cs|lu|cv|wb|wt|nc|L1::evict_normal|L1::evict_unchanged|L1::evict_first|" \
    "L1::evict_last|L1::no_allocate|L2::evict_normal|L2::evict_first|L2::evict_last|" \
    "L2::cache_hint|L2::64B|L2::128B|L2::256B"
#define ACCESS SPACES "|" ORDERS "|" HINTS
#define COMBINED "add|min|max|and|or|xor|inc|dec"
#define LANES "v2|v4|v8"
#define ARITHMETIC ROUNDED "|ftz|sat"

/* clang-format off */
/* VALUE is computed inline, SERVICE by the machine, and FLOAT by either. NOTHING is a no-op here. */
#define VALUE(words, types, operands, expression) {words, "", types, operands, FAMILY_VALUE, OP_NONE, expression}
#define SERVICE(words, optional, types, operands, operation) {words, optional, types, operands, FAMILY_VALUE, operation}
#define FLOAT(words, optional, types, operands, operation, expression) {words, optional, types, operands, FAMILY_FLOAT, operation, expression}
#define WARP(words, types, operands, operation) {words, "", types, operands, FAMILY_WARP, operation}
#define MBARRIER(words, optional, operands, action) {words, "shared|shared::cta|" ORDERS optional, T(B64), operands, FAMILY_ATOMIC, OP_MBARRIER, .variant = (action)}
#define NOTHING(words, optional, operands) {words, optional, T(NONE), operands, FAMILY_NOTHING}

/* The most frequent come first. */
const struct pattern patterns[] = {
    {"mov", "", PLAIN | T(PRED), "Tt", FAMILY_MOVE},
    {"ld|ldu", ACCESS "|" LANES, STORED, "Ta?x", FAMILY_LOAD},
    {"st", ACCESS "|" LANES, STORED, "at?x", FAMILY_STORE},
    {"bra", "uni", T(NONE), "l", FAMILY_BRANCH},
    {"setp " RELATION, "and|or|xor|ftz", PLAIN | HALVES, "Ptt?p", FAMILY_COMPARE, OP_COMPARE},
    {"set " RELATION, "and|or|xor|ftz", SHORT_OR_WORD | T(F32) | HALVES, "Tss?p", FAMILY_COMPARE, OP_COMPARE},
    {"cvta " SPACES, "", T(U64), "Tt", FAMILY_ADDRESS},
    {"cvta to " SPACES, "", T(U64), "Tt", FAMILY_ADDRESS, .expression = "to"},
    {"isspacep " SPACES, "", T(NONE), "Px", FAMILY_IN_SPACE},
    {"call", "uni", T(NONE), "", FAMILY_CALL},
    {"ret", "uni", T(NONE), "", FAMILY_RETURN},
    {"exit", "", T(NONE), "", FAMILY_EXIT},
    {"trap|brkpt", "", T(NONE), "", FAMILY_TRAP},
    {"brx idx", "uni", T(NONE), "ul", FAMILY_BRANCH},

    VALUE("add", INTEGERS, "Ttt", "$1 + $2"),
    VALUE("sub", INTEGERS, "Ttt", "$1 - $2"),
    VALUE("add sat", T(S32), "Ttt", "saturate($1 + $2)"),
    VALUE("sub sat", T(S32), "Ttt", "saturate($1 - $2)"),
    VALUE("mul lo", INTEGERS, "Ttt", "$1 * $2"),
    VALUE("mul wide", SHORT_OR_WORD, "Wtt", "$1 * $2"),
    VALUE("mul hi", SHORT_OR_WORD, "Ttt", "$1 * $2 >> $N"),
    VALUE("mul hi", LONGS, "Ttt", "mul_hi($S$1, $S$2)"),
    VALUE("mad lo", INTEGERS, "Tttt", "$1 * $2 + $3"),
    VALUE("mad wide", SHORT_OR_WORD, "Wttw", "$1 * $2 + $3"),
    VALUE("mad hi", SHORT_OR_WORD, "Tttt", "($1 * $2 >> $N) + $3"),
    VALUE("mad hi", LONGS, "Tttt", "mul_hi($S$1, $S$2) + $3"),
    VALUE("sad", INTEGERS, "Tttt", "($S$1 < $S$2 ? $2 - $1 : $1 - $2) + $3"),
    VALUE("div", T(U16) | T(U32), "Ttt", "$2 ? (uint)$1 / (uint)$2 : ~0U"),
    VALUE("rem", T(U16) | T(U32), "Ttt", "$2 ? (uint)$1 % (uint)$2 : ~0U"),
    VALUE("div", T(U64), "Ttt", "$2 ? $1 / $2 : ~0UL"),
    VALUE("rem", T(U64), "Ttt", "$2 ? $1 % $2 : ~0UL"),
    VALUE("div", SIGNED, "Ttt", "!$2 ? ~0UL : $2 == ~0UL ? -$1 : $S$1 / $S$2"),
    VALUE("rem", SIGNED, "Ttt", "!$2 ? ~0UL : $2 == ~0UL ? 0 : $S$1 % $S$2"),
    VALUE("abs", SIGNED, "Tt", "$S$1 < 0 ? -$1 : $1"),
    VALUE("neg", SIGNED, "Tt", "-$1"),
    VALUE("min", INTEGERS, "Ttt", "$S$1 < $S$2 ? $1 : $2"),
    VALUE("max", INTEGERS, "Ttt", "$S$1 > $S$2 ? $1 : $2"),
    VALUE("min relu", T(S32), "Ttt", "max(min($S$1, $S$2), 0L)"),
    VALUE("max relu", T(S32), "Ttt", "max(max($S$1, $S$2), 0L)"),
    VALUE("popc", WIDE_BITS, "Ut", "__builtin_popcountl($1)"),
    VALUE("clz", WIDE_BITS, "Ut", "$1 ? __builtin_clzl($1) - 64 + $N : $N"),
    VALUE("and", BITS | T(PRED), "Ttt", "$1 & $2"),
    VALUE("or", BITS | T(PRED), "Ttt", "$1 | $2"),
    VALUE("xor", BITS | T(PRED), "Ttt", "$1 ^ $2"),
    VALUE("not", BITS, "Tt", "~$1"),
    VALUE("not", T(PRED), "Tt", "!$1"),
    VALUE("cnot", BITS, "Tt", "!$1"),
    VALUE("lop3", T(B32), "Ttttu", "lop3($1, $2, $3, $4)"),
    VALUE("shl", BITS, "Ttu", "$2 < $N ? $1 << $2 : 0"),
    VALUE("shr", BITS | UNSIGNED, "Ttu", "$2 < $N ? $1 >> $2 : 0"),
    VALUE("shr", SIGNED, "Ttu", "$S$1 >> ($2 < $N ? $2 : 63)"),
    VALUE("shf l wrap", T(B32), "Tttu", "($2 << 32 | $1) << ($3 & 31) >> 32"),
    VALUE("shf r wrap", T(B32), "Tttu", "($2 << 32 | $1) >> ($3 & 31)"),
    VALUE("shf l clamp", T(B32), "Tttu", "($2 << 32 | $1) << ($3 < 32 ? $3 : 32) >> 32"),
    VALUE("shf r clamp", T(B32), "Tttu", "($2 << 32 | $1) >> ($3 < 32 ? $3 : 32)"),
    VALUE("selp", PLAIN, "Tttp", "$3 ? $1 : $2"),
    VALUE("slct f32 ftz", PLAIN, "Ttts", "as_float((uint)$3) > -FLT_MIN ? $1 : $2"),
    VALUE("slct f32", PLAIN, "Ttts", "as_float((uint)$3) >= 0 ? $1 : $2"),
    VALUE("slct s32", PLAIN, "Ttts", "(long)$3 >= 0 ? $1 : $2"),
    VALUE("copysign", FLOATS, "Ttt", "($1 >> ($N - 1) << ($N - 1)) | ($2 << (65 - $N) >> (65 - $N))"),

    {"add cc", "", WORDS | LONGS, "Ttt", FAMILY_CARRY, OP_ADD_CARRY},
    {"sub cc", "", WORDS | LONGS, "Ttt", FAMILY_CARRY, OP_SUB_CARRY},
    {"mad cc lo|hi", "", WORDS | LONGS, "Tttt", FAMILY_CARRY, OP_MAD_CARRY},
    {"addc", "cc", WORDS | LONGS, "Ttt", FAMILY_CARRY, OP_ADD_CARRY},
    {"subc", "cc", WORDS | LONGS, "Ttt", FAMILY_CARRY, OP_SUB_CARRY},
    {"madc lo|hi", "cc", WORDS | LONGS, "Tttt", FAMILY_CARRY, OP_MAD_CARRY},
    SERVICE("mul24 lo|hi", "", WORDS, "Ttt", OP_MAD_24),
    SERVICE("mad24 lo|hi", "sat", WORDS, "Tttt", OP_MAD_24),
    SERVICE("mad hi sat", "", T(S32), "Tttt", OP_MAD_SAT),
    SERVICE("add", "", PAIRS, "Ttt", OP_ADD_PAIRS),
    SERVICE("min", "relu", PAIRS, "Ttt", OP_MIN_PAIRS),
    SERVICE("max", "relu", PAIRS, "Ttt", OP_MAX_PAIRS),
    SERVICE("bfind", "shiftamt", WORDS | LONGS, "Ut", OP_FIND_BIT),
    SERVICE("fns", "", T(B32), "Ttuu", OP_FIND_NTH),
    SERVICE("brev", "", WIDE_BITS, "Tt", OP_REVERSE),
    SERVICE("bfe", "", WORDS | LONGS, "Ttuu", OP_EXTRACT),
    SERVICE("bfi", "", WIDE_BITS, "Tttuu", OP_INSERT),
    SERVICE("szext clamp|wrap", "", WORDS, "Ttu", OP_EXTEND),
    SERVICE("bmsk clamp|wrap", "", T(B32), "Tuu", OP_MASK),
    SERVICE("dp4a", "", WORDS, "Utsu", OP_DOT_4),
    SERVICE("dp2a lo|hi", "", WORDS, "Utsu", OP_DOT_2),
    SERVICE("prmt", "f4e|b4e|rc8|ecl|ecr|rc16", T(B32), "Tttt", OP_PERMUTE),
    SERVICE("cvt pack sat", "", T(U16) | T(S16) | T(U8) | T(S8) | T(U4) | T(S4) | T(U2) | T(S2), "Uss?u", OP_PACK),
    SERVICE("vabsdiff4", "sat", WORDS, "Tsru", OP_DIFFERENCES),
    SERVICE("vabsdiff4 add", "", WORDS, "Tsru", OP_SUM_DIFFERENCES),

    FLOAT("add", ARITHMETIC, ANY_FLOAT, "Ttt", OP_ADD, "$1 + $2"),
    FLOAT("sub", ARITHMETIC, ANY_FLOAT, "Ttt", OP_SUB, "$1 - $2"),
    FLOAT("mul", ARITHMETIC, ANY_FLOAT, "Ttt", OP_MUL, "$1 * $2"),
    FLOAT("fma|mad " ROUNDED, "ftz|sat|relu", ANY_FLOAT, "Tttt", OP_FMA, "fma($1, $2, $3)"),
    FLOAT("div approx|full|" ROUNDED, "ftz", FLOATS, "Ttt", OP_DIV, "$1 / $2"),
    FLOAT("rcp approx|" ROUNDED, "ftz", FLOATS, "Tt", OP_RCP, "1 / $1"),
    FLOAT("sqrt approx|" ROUNDED, "ftz", FLOATS, "Tt", OP_SQRT, "sqrt($1)"),
    FLOAT("abs", "ftz", ANY_FLOAT, "Tt", OP_ABS, "fabs($1)"),
    FLOAT("neg", "ftz", ANY_FLOAT, "Tt", OP_NEG, "-$1"),
    FLOAT("min", "ftz|NaN|xorsign|abs", ANY_FLOAT, "Ttt", OP_MIN, NULL),
    FLOAT("max", "ftz|NaN|xorsign|abs", ANY_FLOAT, "Ttt", OP_MAX, NULL),
    FLOAT("rsqrt approx", "ftz", FLOATS, "Tt", OP_RSQRT, NULL),
    FLOAT("sin approx", "ftz", T(F32), "Tt", OP_SIN, NULL),
    FLOAT("cos approx", "ftz", T(F32), "Tt", OP_COS, NULL),
    FLOAT("lg2 approx", "ftz", T(F32), "Tt", OP_LG2, NULL),
    FLOAT("ex2 approx", "ftz", T(F32) | HALVES, "Tt", OP_EX2, NULL),
    FLOAT("tanh approx", "", T(F32) | HALVES, "Tt", OP_TANH, NULL),
    SERVICE("testp finite|infinite|number|notanumber|normal|subnormal", "", FLOATS, "Pt", OP_TEST),

    SERVICE("cvt", ROUNDED "|rni|rzi|rmi|rpi|ftz|sat|relu|satfinite", SINGLES, "Ts", OP_CONVERT),
    SERVICE("cvt rn|rz|rna", "relu|satfinite", T(TF32), "Ts", OP_CONVERT),
    SERVICE("cvt rn|rz f32", "relu|satfinite", T(F16X2) | T(BF16X2) | T(E4M3X2) | T(E5M2X2), "Tss", OP_CONVERT),
    SERVICE("cvt rn", "relu|satfinite", T(F16X2) | T(E4M3X2) | T(E5M2X2), "Ts", OP_CONVERT),

    {"atom exch|" COMBINED, ACCESS "|noftz", WIDE_BITS | WORDS | LONGS | ANY_FLOAT, "Tat?x", FAMILY_ATOMIC, OP_ATOMIC},
    {"atom cas", ACCESS, BITS, "Tatt", FAMILY_ATOMIC, OP_ATOMIC},
    {"red " COMBINED, ACCESS "|noftz", WIDE_BITS | WORDS | LONGS | ANY_FLOAT, "at?x", FAMILY_ATOMIC, OP_ATOMIC},
    {"cp async ca|cg shared|shared::cta global", HINTS, T(NONE), "aau?ux", FAMILY_COPY},
    {"cp async bulk shared::cta|shared::cluster global mbarrier::complete_tx::bytes", HINTS, T(NONE), "aaua?x", FAMILY_COPY, OP_MBARRIER, .variant = MBARRIER_COMPLETE},
    {"cp async bulk global shared::cta bulk_group", HINTS, T(NONE), "aau?x", FAMILY_COPY, OP_MBARRIER, .variant = MBARRIER_INIT},
    MBARRIER("mbarrier init", "", "au", MBARRIER_INIT),
    MBARRIER("mbarrier arrive", "|noComplete", "Ta?u", MBARRIER_ARRIVE),
    MBARRIER("mbarrier arrive expect_tx", "", "Tau", MBARRIER_ARRIVE_EXPECT),
    MBARRIER("mbarrier arrive_drop", "|noComplete", "Ta?u", MBARRIER_DROP),
    MBARRIER("mbarrier expect_tx", "", "au", MBARRIER_EXPECT),
    MBARRIER("mbarrier complete_tx", "", "au", MBARRIER_COMPLETE),
    MBARRIER("mbarrier test_wait|try_wait", "", "Pat?u", MBARRIER_TEST),
    MBARRIER("mbarrier test_wait|try_wait parity", "", "Pau?u", MBARRIER_TEST_PARITY),
    MBARRIER("cp async mbarrier arrive noinc", "", "a", MBARRIER_ARRIVE),
    {"cp async mbarrier arrive", "shared|shared::cta", T(B64), "a", FAMILY_NOTHING},
    {"mbarrier inval", "shared|shared::cta", T(B64), "a", FAMILY_NOTHING},
    NOTHING("cp async bulk commit_group|wait_group", "read", "?u"),
    NOTHING("fence proxy|mbarrier_init", "async|global|shared::cta|release|cluster", ""),
    NOTHING("cp async commit_group|wait_group|wait_all", "", "?u"),
    NOTHING("membar|fence", "cta|gl|gpu|sys|cluster|sc|acq_rel|acquire|release", ""),
    NOTHING("prefetch|prefetchu", "global|local|L1|L2|L2::evict_last|L2::evict_normal", "a"),
    NOTHING("griddepcontrol launch_dependents|wait", "", ""),
    NOTHING("pmevent", "mask", "u"),
    {"nanosleep", "", T(U32), "u", FAMILY_NOTHING},

    {"bar|barrier sync", "cta|aligned", T(NONE), "u?u", FAMILY_BARRIER, OP_SYNC},
    {"bar|barrier red popc", "cta|aligned", T(U32), "Uuu?p", FAMILY_BARRIER, OP_COUNT_TRUE},
    {"bar|barrier red and", "cta|aligned", T(PRED), "Puu?p", FAMILY_BARRIER, OP_VOTE_ALL},
    {"bar|barrier red or", "cta|aligned", T(PRED), "Puu?p", FAMILY_BARRIER, OP_VOTE_ANY},
    {"bar|barrier arrive", "cta|aligned", T(NONE), "uu", FAMILY_ARRIVE, OP_ARRIVE},
    WARP("bar warp sync", T(NONE), "u", OP_SYNC),
    WARP("shfl sync up", T(B32), "Ttuuu", OP_SHUFFLE_UP),
    WARP("shfl sync down", T(B32), "Ttuuu", OP_SHUFFLE_DOWN),
    WARP("shfl sync bfly", T(B32), "Ttuuu", OP_SHUFFLE_XOR),
    WARP("shfl sync idx", T(B32), "Ttuuu", OP_SHUFFLE),
    WARP("vote sync all", T(PRED), "Ppu", OP_VOTE_ALL),
    WARP("vote sync any", T(PRED), "Ppu", OP_VOTE_ANY),
    WARP("vote sync uni", T(PRED), "Ppu", OP_VOTE_SAME),
    WARP("vote sync ballot", T(B32), "Upu", OP_BALLOT),
    WARP("match any sync", WIDE_BITS, "Utu", OP_MATCH_ANY),
    WARP("match all sync", WIDE_BITS, "Utu", OP_MATCH_ALL),
    WARP("redux sync add|min|max|and|or|xor", WORDS | T(B32), "Ttu", OP_REDUCE),
    WARP("elect sync", T(NONE), "Uu", OP_ELECT),
    WARP("activemask", T(B32), "U", OP_NONE),
};
/* clang-format on */

const size_t pattern_count = COUNT_OF(patterns);

const char unsupported_opcodes[] =
    " alloca applypriority clusterlaunchcontrol createpolicy discard getctarank istypep ldmatrix "
    "mapa mma movmatrix multimem setmaxnreg stackrestore stacksave stmatrix suld suq sured sust "
    "tcgen05 tensormap tex tld4 txq vabsdiff vabsdiff2 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax "
    "vmax2 vmax4 vmin vmin2 vmin4 vset vset2 vset4 vshl vshr vsub vsub2 vsub4 wgmma wmma ";
