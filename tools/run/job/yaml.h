// Reads the nodes of a YAML document, with messages that point into the file. After the first error
// every function still returns something harmless, so a caller checks once, at the end.
#pragma once

#include "support/diagnostics.h"

#include <yaml.h>

typedef struct Document {
    Diagnostics *diagnostics;
    const char *path;
    yaml_document_t yaml;
} Document;

// What was not given has no `yaml`, and reads as empty.
typedef struct Node {
    Document *document;
    yaml_node_t *yaml;
} Node;

// Returns the root, which lasts until close_document.
Node open_document(Document *document, Bytes text);
void close_document(Document *document);

Location node_location(Node node);
void node_error(Node node, const char *format, ...) PRINTF_LIKE(2, 3);

// `keys` are separated by spaces. Any other key is an error, since it might have changed the result.
void allow_keys(Node mapping, const char *keys);
Node optional(Node mapping, const char *key);
Node required(Node mapping, const char *key);

uint32_t item_count(Node sequence);
Node node_item(Node sequence, uint32_t index);
#define each_item(item, sequence) \
    for (Node item##_list = sequence, item = item##_list; item##_list.document; item##_list.document = NULL) \
        for (uint32_t item##_index = 0; \
             item##_index < item_count(item##_list) && (item = node_item(item##_list, item##_index), true); \
             item##_index++)

const char *node_text(Node node); // "" if not given
uint32_t node_number(Node node, uint32_t fallback);
double node_real(Node node, double fallback);
// The position of the node's text among `choices`, which are separated by spaces.
uint32_t node_choice(Node node, const char *choices, uint32_t fallback);
