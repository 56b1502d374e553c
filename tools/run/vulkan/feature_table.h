// Where Vulkan's structures hold the features and properties that reflection names.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct FeaturePlace {
    const char *name;
    uint32_t structure; // a VkStructureType
    size_t offset;
    uint32_t bits; // of a property, which the word there must have; 0 for a feature
} FeaturePlace;

const FeaturePlace *find_feature(const char *name); // or NULL
