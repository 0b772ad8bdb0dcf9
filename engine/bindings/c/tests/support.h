// What the C test programs share.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "cif.h"

static Cif *cif;

#define CHECK(test)                                                                               \
    do {                                                                                          \
        if (!(test)) {                                                                            \
            fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #test, cif_error(cif));       \
            exit(1);                                                                              \
        }                                                                                         \
    } while (0)
#define OK(call) CHECK((call) == CifStatus_Ok)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline CifRules link_bannerlord(void) {
    CifRules rules;
    OK(cif_add_shipped(cif, "bannerlord"));
    OK(cif_link(cif, &rules));
    return rules;
}

// The caller frees the bytes.
static inline uint8_t *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    CHECK(file && fseek(file, 0, SEEK_END) == 0);
    *size = (size_t)ftell(file);
    rewind(file);
    uint8_t *bytes = malloc(*size);
    CHECK(bytes && fread(bytes, 1, *size, file) == *size && fclose(file) == 0);
    return bytes;
}
