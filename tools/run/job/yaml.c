#include "tools/run/job/yaml.h"

#include "driver/option_values.h"
#include "support/encoding.h"

#include <stdlib.h>
#include <string.h>

// YAML wants UTF-8 throughout, but people save comments in any encoding. And jobs are written for
// LLVM's parser, which passes over a doubled comma.
static char *as_strict_yaml(Arena *arena, const SourceFile *file) {
    char *text = arena_strndup(arena, file->data, file->size);
    bool is_comment = false;
    for (size_t i = 0; text[i]; i++) {
        is_comment =
            text[i] != '\n' && (is_comment || (text[i] == '#' && (i == 0 || strchr(" \t\n", text[i - 1]))));
        if (is_comment ? text[i] & 0x80
                       : text[i] == ',' && text[i + 1 + strspn(text + i + 1, " \t\r\n")] == ',')
            text[i] = ' ';
    }
    return text;
}

static Location location_at(const Document *document, yaml_mark_t mark) {
    return (Location){document->path, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

Node open_document(Document *document, Bytes text) {
    Diagnostics *diagnostics = document->diagnostics;
    const SourceFile *file = sources_add_text(diagnostics->sources, document->path, text.items, text.count);
    if (has_wide_characters(file)) {
        report_error(diagnostics, (Location){document->path}, "the job " UNKNOWN_ENCODING);
        return (Node){document};
    }
    const char *plain = as_strict_yaml(diagnostics->arena, file);
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)plain, strlen(plain));
    Node root = {document};
    if (!yaml_parser_load(&parser, &document->yaml))
        report_error(diagnostics, location_at(document, parser.problem_mark), "this is not YAML: %s",
                     parser.problem ? parser.problem : "out of memory");
    else if (!(root.yaml = yaml_document_get_root_node(&document->yaml)))
        node_error(root, "the file is empty");
    yaml_parser_delete(&parser);
    return root;
}

void close_document(Document *document) {
    yaml_document_delete(&document->yaml);
}

Location node_location(Node node) {
    return node.yaml ? location_at(node.document, node.yaml->start_mark) : (Location){node.document->path};
}

void node_error(Node node, const char *format, ...) {
    Diagnostics *diagnostics = node.document->diagnostics;
    if (!diagnostics->error_count)
        report_error(diagnostics, node_location(node), "%s", FORMAT_ARGUMENTS(diagnostics->arena, format));
}

static bool is_kind(Node node, yaml_node_type_t type, const char *description) {
    if (!node.yaml || node.document->diagnostics->error_count)
        return false;
    bool is_blank = node.yaml->type == YAML_SCALAR_NODE && !node.yaml->data.scalar.length;
    if (node.yaml->type != type && !is_blank)
        node_error(node, "expected %s", description);
    return node.yaml->type == type;
}

static Node node_at(Node parent, int index) {
    return (Node){parent.document, yaml_document_get_node(&parent.document->yaml, index)};
}

static uint32_t position_among(const char *word, const char *words) {
    for (uint32_t position = 0; *words; position++) {
        size_t length = strcspn(words, " ");
        if (strlen(word) == length && strncmp(word, words, length) == 0)
            return position;
        words += length + (words[length] == ' ');
    }
    return UINT32_MAX;
}

void allow_keys(Node mapping, const char *keys) {
    if (!is_kind(mapping, YAML_MAPPING_NODE, "keys with values"))
        return;
    for (yaml_node_pair_t *pair = mapping.yaml->data.mapping.pairs.start;
         pair < mapping.yaml->data.mapping.pairs.top; pair++) {
        Node key = node_at(mapping, pair->key);
        if (position_among(node_text(key), keys) == UINT32_MAX)
            node_error(key, "the key '%s' is not supported here; these are: %s", node_text(key), keys);
    }
}

Node optional(Node mapping, const char *key) {
    if (is_kind(mapping, YAML_MAPPING_NODE, "keys with values"))
        for (yaml_node_pair_t *pair = mapping.yaml->data.mapping.pairs.start;
             pair < mapping.yaml->data.mapping.pairs.top; pair++)
            if (strcmp(node_text(node_at(mapping, pair->key)), key) == 0)
                return node_at(mapping, pair->value);
    return (Node){mapping.document};
}

Node required(Node mapping, const char *key) {
    Node value = optional(mapping, key);
    if (!value.yaml)
        node_error(mapping, "the key '%s' is missing", key);
    return value;
}

uint32_t item_count(Node sequence) {
    if (!is_kind(sequence, YAML_SEQUENCE_NODE, "a list"))
        return 0;
    return (uint32_t)(sequence.yaml->data.sequence.items.top - sequence.yaml->data.sequence.items.start);
}

Node node_item(Node sequence, uint32_t index) {
    return index < item_count(sequence) ? node_at(sequence, sequence.yaml->data.sequence.items.start[index])
                                        : (Node){sequence.document};
}

const char *node_text(Node node) {
    return is_kind(node, YAML_SCALAR_NODE, "one value") ? (const char *)node.yaml->data.scalar.value : "";
}

uint32_t node_number(Node node, uint32_t fallback) {
    uint32_t number = fallback;
    if (!node.yaml || parse_number(node_text(node), &number))
        return number;
    node_error(node, "expected a whole number");
    return fallback;
}

double node_real(Node node, double fallback) {
    char *end = NULL;
    double number = strtod(node_text(node), &end);
    if (node.yaml && (*end || !*node_text(node)))
        node_error(node, "expected a number");
    return node.yaml ? number : fallback;
}

uint32_t node_choice(Node node, const char *choices, uint32_t fallback) {
    uint32_t position = node.yaml ? position_among(node_text(node), choices) : fallback;
    if (position != UINT32_MAX)
        return position;
    node_error(node, "'%s' is not one of: %s", node_text(node), choices);
    return fallback;
}
