/* WEIR_EACH(f, a, x, y, ...) is f(a, x) f(a, y) ..., for up to 32 items. */
#ifndef WEIR_EACH_H
#define WEIR_EACH_H

#define WEIR_EACH(f, a, ...) WEIR_EACH_OF(WEIR_COUNT(__VA_ARGS__))(f, a, __VA_ARGS__)
#define WEIR_EACH_OF(count) WEIR_EACH_NOW(count)
#define WEIR_EACH_NOW(count) WEIR_EACH_##count
#define WEIR_COUNT(...)                                                                                                \
    WEIR_THIRTY_THIRD(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, \
                      11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define WEIR_THIRTY_THIRD(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, _19, _20,   \
                          _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, count, ...)                      \
    count

#define WEIR_EACH_1(f, a, x) f(a, x)
#define WEIR_EACH_2(f, a, x, ...) f(a, x) WEIR_EACH_1(f, a, __VA_ARGS__)
#define WEIR_EACH_3(f, a, x, ...) f(a, x) WEIR_EACH_2(f, a, __VA_ARGS__)
#define WEIR_EACH_4(f, a, x, ...) f(a, x) WEIR_EACH_3(f, a, __VA_ARGS__)
#define WEIR_EACH_5(f, a, x, ...) f(a, x) WEIR_EACH_4(f, a, __VA_ARGS__)
#define WEIR_EACH_6(f, a, x, ...) f(a, x) WEIR_EACH_5(f, a, __VA_ARGS__)
#define WEIR_EACH_7(f, a, x, ...) f(a, x) WEIR_EACH_6(f, a, __VA_ARGS__)
#define WEIR_EACH_8(f, a, x, ...) f(a, x) WEIR_EACH_7(f, a, __VA_ARGS__)
#define WEIR_EACH_9(f, a, x, ...) f(a, x) WEIR_EACH_8(f, a, __VA_ARGS__)
#define WEIR_EACH_10(f, a, x, ...) f(a, x) WEIR_EACH_9(f, a, __VA_ARGS__)
#define WEIR_EACH_11(f, a, x, ...) f(a, x) WEIR_EACH_10(f, a, __VA_ARGS__)
#define WEIR_EACH_12(f, a, x, ...) f(a, x) WEIR_EACH_11(f, a, __VA_ARGS__)
#define WEIR_EACH_13(f, a, x, ...) f(a, x) WEIR_EACH_12(f, a, __VA_ARGS__)
#define WEIR_EACH_14(f, a, x, ...) f(a, x) WEIR_EACH_13(f, a, __VA_ARGS__)
#define WEIR_EACH_15(f, a, x, ...) f(a, x) WEIR_EACH_14(f, a, __VA_ARGS__)
#define WEIR_EACH_16(f, a, x, ...) f(a, x) WEIR_EACH_15(f, a, __VA_ARGS__)
#define WEIR_EACH_17(f, a, x, ...) f(a, x) WEIR_EACH_16(f, a, __VA_ARGS__)
#define WEIR_EACH_18(f, a, x, ...) f(a, x) WEIR_EACH_17(f, a, __VA_ARGS__)
#define WEIR_EACH_19(f, a, x, ...) f(a, x) WEIR_EACH_18(f, a, __VA_ARGS__)
#define WEIR_EACH_20(f, a, x, ...) f(a, x) WEIR_EACH_19(f, a, __VA_ARGS__)
#define WEIR_EACH_21(f, a, x, ...) f(a, x) WEIR_EACH_20(f, a, __VA_ARGS__)
#define WEIR_EACH_22(f, a, x, ...) f(a, x) WEIR_EACH_21(f, a, __VA_ARGS__)
#define WEIR_EACH_23(f, a, x, ...) f(a, x) WEIR_EACH_22(f, a, __VA_ARGS__)
#define WEIR_EACH_24(f, a, x, ...) f(a, x) WEIR_EACH_23(f, a, __VA_ARGS__)
#define WEIR_EACH_25(f, a, x, ...) f(a, x) WEIR_EACH_24(f, a, __VA_ARGS__)
#define WEIR_EACH_26(f, a, x, ...) f(a, x) WEIR_EACH_25(f, a, __VA_ARGS__)
#define WEIR_EACH_27(f, a, x, ...) f(a, x) WEIR_EACH_26(f, a, __VA_ARGS__)
#define WEIR_EACH_28(f, a, x, ...) f(a, x) WEIR_EACH_27(f, a, __VA_ARGS__)
#define WEIR_EACH_29(f, a, x, ...) f(a, x) WEIR_EACH_28(f, a, __VA_ARGS__)
#define WEIR_EACH_30(f, a, x, ...) f(a, x) WEIR_EACH_29(f, a, __VA_ARGS__)
#define WEIR_EACH_31(f, a, x, ...) f(a, x) WEIR_EACH_30(f, a, __VA_ARGS__)
#define WEIR_EACH_32(f, a, x, ...) f(a, x) WEIR_EACH_31(f, a, __VA_ARGS__)

#endif
