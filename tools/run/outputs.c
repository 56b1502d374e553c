#include "tools/run/outputs.h"

#include "tools/common/command.h"
#include "tools/run/data/values.h"

#include <stdio.h>
#include <string.h>

// `name` may go on with `=FILE`. An array of resources is found by its own name too.
static bool is_named(const NamedArray *array, const char *name) {
    size_t length = strcspn(name, "=");
    return strncmp(array->name, name, length) == 0 && (!array->name[length] || array->name[length] == '[');
}

static const NamedArray *find_array(const NamedArrays *arrays, const char *name) {
    vec_each(array, arrays)
        if (is_named(array, name))
            return array;
    return NULL;
}

static bool check_names(const NamedArrays *arrays, const StringVec *names, const char *option) {
    vec_each(name, names) {
        const NamedArray *named = find_array(arrays, *name);
        if (named && named->is_null)
            return !fail(STATUS_BAD_INPUT, "%s: '%s' is null, so it has no data", option, named->name);
        if (!named)
            return !fail(STATUS_BAD_INPUT, "%s: no data is called '%.*s'", option, (int)strcspn(*name, "="),
                         *name);
    }
    return true;
}

bool check_output_names(const NamedArrays *arrays, const StringVec *prints, const StringVec *saves) {
    return check_names(arrays, prints, "--print") && check_names(arrays, saves, "--save");
}

void print_arrays(Arena *arena, const NamedArrays *arrays, const StringVec *prints) {
    vec_each(name, prints) {
        Bytes line = {0};
        vec_each(named, arrays) {
            for (size_t i = 0; is_named(named, *name) && i < scalar_count(&named->array); i++) {
                bytes_append_text(arena, &line, line.count ? " " : "");
                append_scalar(arena, &line, scalar_type_at(&named->array, i), scalar_at(&named->array, i));
            }
        }
        puts(line.count ? line.items : "");
    }
}

bool save_arrays(Arena *arena, const NamedArrays *arrays, const StringVec *saves,
                 const uint32_t global_size[3]) {
    vec_each(save, saves) {
        const NamedArray *named = find_array(arrays, *save);
        const char *path = strchr(*save, '=') + 1;
        Array array = named->array;
        if (array_rank(&array) < 2 && strcasestr(path, ".png") &&
            element_count(&array) == (size_t)global_size[0] * global_size[1])
            memcpy(array.shape, global_size, 2 * sizeof *global_size);
        Bytes file = {0};
        const char *problem = encode_array(arena, path, &array, &named->stored, &file);
        if (problem)
            return !fail(STATUS_BAD_INPUT, "cannot save '%s' as %s: %s", named->name, path, problem);
        if (!write_output(arena, path, file.items, file.count))
            return false;
    }
    return true;
}

bool arrays_agree(Arena *arena, const NamedArrays *first, const char *first_name, const NamedArrays *second,
                  const char *second_name, const char *both, const Tolerance *tolerance) {
    vec_each(named, first) {
        const NamedArray *twin = find_array(second, named->name);
        if (!twin || named->is_checked || scalar_count(&twin->array) != scalar_count(&named->array))
            continue;
        const Array *ours = &named->array, *theirs = &twin->array;
        for (size_t i = 0, each = ours->element.leaves.count; i < scalar_count(ours); i++) {
            Scalar scalar = scalar_type_at(ours, i);
            if (!scalars_agree(scalar, scalar_at(ours, i), scalar_at(theirs, i), tolerance))
                return !fail(
                    STATUS_BAD_INPUT, "the %s differ first at %s[%zu]%s: %s gives %s, and %s gives %s", both,
                    named->name, i / each, each > 1 ? arena_printf(arena, ", component %zu", i % each) : "",
                    first_name, scalar_text(arena, scalar, scalar_at(ours, i)), second_name,
                    scalar_text(arena, scalar, scalar_at(theirs, i)));
        }
    }
    return true;
}
