/* Decodes JSON objects into structs by tables. One row gives a member's name, type, range and place, and its errors. */
#pragma once

#include "engine/base/limits.h"
#include "proto/json.h"

typedef struct {
    nav_arena *arena; /* for what is decoded; strings are borrowed from the tree */
    const nav_limits *limits;
    nav_error *error;
} nav_decoding;

typedef struct nav_member nav_member;

/* How a value is written as a URL parameter. */
typedef enum { NAV_NEEDS_POST, NAV_AS_TEXT, NAV_AS_SCALAR, NAV_AS_PLACE } nav_parameter_style;

typedef struct nav_type {
    nav_status (*decode)(const nav_decoding *in, const nav_member *member, json_t *value, void *out);
    size_t size;
    nav_parameter_style style;
    const struct nav_type *item; /* of a list, which is decoded into a struct of `items` and `count` */
    const nav_member *members;   /* of an object */
} nav_type;

/* A table ends in a row of zeros. A row with `group` and no name stands for that table's rows, at its offset. */
struct nav_member {
    const char *name;
    const nav_type *type;
    size_t offset;
    bool required;
    bool above_min;           /* `min` itself is not allowed */
    bool is_magnitude;        /* a coordinate or cost, which has a limit */
    double min, max;          /* of a number; of a list's length. A max of 0 is none. */
    const char *const *names; /* of an enum's values, ending in NULL */
    const nav_member *group;
};

extern const nav_type nav_number_type; /* double */
extern const nav_type nav_whole_type;  /* double, with no fraction */
extern const nav_type nav_flag_type;   /* bool */
extern const nav_type nav_enum_type;   /* an enum, or int */
extern const nav_type nav_text_type;   /* const char *, of at most NAV_LONGEST_NAME bytes */
extern const nav_type nav_json_type;   /* json_t *, for the caller to look into */

nav_status nav_decode_list(const nav_decoding *in, const nav_member *member, json_t *value, void *out);
#define NAV_LIST_OF(type)                           \
    {                                               \
        nav_decode_list, 0, NAV_NEEDS_POST, &(type) \
    }

nav_status nav_decode_struct(const nav_decoding *in, const nav_member *member, json_t *value, void *out);
#define NAV_OBJECT_OF(type, members)                                     \
    {                                                                    \
        nav_decode_struct, sizeof(type), NAV_NEEDS_POST, NULL, (members) \
    }

/* Sets the members that are given, and leaves the rest of `out`. A null member, of any name, is absent. */
nav_status nav_decode_object(const nav_decoding *in, const nav_member *members, json_t *value, void *out);
/* Decodes one member ahead of the rest, where it decides which table they are read by. */
nav_status nav_decode_tag(const nav_decoding *in, const char *name, const char *const *names, json_t *object, int *tag);

/* NULL if the table has no such row. */
const nav_member *nav_find_member(const nav_member *members, const char *name, size_t *offset);
nav_status nav_refuse_unknown(const nav_member *members, const char *name, nav_error *error);

typedef struct {
    const char *name;
    nav_bytes value; /* decoded, and ending in a NUL */
} nav_parameter;

typedef struct {
    nav_parameter *items;
    size_t count;
} nav_parameters;

/* Adds URL parameters to an object, which is made if it is NULL, as the JSON that they stand for. */
nav_status nav_parameters_to_json(const nav_decoding *in, const nav_member *members, nav_parameters parameters,
                                  json_t **object);
