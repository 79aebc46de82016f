/* A key, and its value as text. */
#ifndef WEIR_INPUT_VALUE_H
#define WEIR_INPUT_VALUE_H

#include "config/formula.h"
#include "config/text.h"

enum { MOST_POLYGON_POINTS = 100000 };

typedef enum value_type {
    VALUE_NUMBER,    /* double */
    VALUE_FLOAT,     /* float */
    VALUE_INTEGER,   /* int */
    VALUE_COUNT,     /* int64_t */
    VALUE_CHOICE,    /* int */
    VALUE_SWITCH,    /* int */
    VALUE_VECTOR,    /* double[3], from a number for each axis */
    VALUE_FLOATS,    /* float[3], likewise */
    VALUE_SCALE,     /* double[3], from one number or one for each axis */
    VALUE_ROTATION,  /* double[3], from one number in 2D and three in 3D */
    VALUE_DIRECTION, /* double[3] of unit length, from a vector or a word such as +x */
    VALUE_BOX,       /* double[2][3], from the lowest and the highest corner; all zero for `none` */
    VALUE_AXES,      /* int: a bit for each axis */
    VALUE_FACES,     /* face_set */
    VALUE_FREEDOMS,  /* int: as in case_body */
    VALUE_POINTS,    /* double *, followed by the size_t that counts the pairs */
    VALUE_FORMULA,   /* formula: one expression, or one of the key's words */
    VALUE_FORMULAS,  /* formula: an expression for each axis */
    VALUE_WORDS,     /* char **, followed by the size_t that counts them */
    VALUE_TEXT,      /* char *, NULL if empty */
    VALUE_PATH,      /* likewise, and absolute */
    VALUE_ELSEWHERE  /* not stored: it acts on the config */
} value_type;

enum {
    KEY_POSITIVE = 1, /* above zero */
    KEY_ENDLESS = 2,  /* may be `none`: infinity, or a count of zero */
    KEY_3D = 4,
    KEY_IN_TIME = 8 /* a formula without x, y and z */
};

#define EVERY_FORM (~0u)

/* A section's form is its shape or its type. Sets of forms have a bit for each. */
typedef struct case_key {
    const char *name;
    value_type type;
    unsigned flags;
    size_t offset;
    const char *fallback; /* `auto` is allowed where it is the default */
    const char *unit, *help, *choices;
    double lowest, highest; /* both zero: any */
    unsigned only;          /* the forms that it applies to; zero for all */
    unsigned needed;        /* the forms that cannot do without it */
} case_key;

#define FREEDOM_WORDS "x|y|z|rx|ry|rz"

/* What a value's meaning depends on. */
typedef struct value_context {
    int dimension;
    const char *folder;
    memory_pool **memory;
} value_context;

/* `record` is the struct that the key's offset counts from. The error gives the cause alone, not the place. */
bool value_read(const case_key *key, const char *text, void *record, value_context context, weir_error *error);
int value_switch(const char *text); /* 1 for on, 0 for off, else -1 */

#endif
