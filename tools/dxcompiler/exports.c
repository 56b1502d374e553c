// The two functions that libdxcompiler.so exports.
#include "tools/dxcompiler/objects.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif
#define CLASS_NOT_REGISTERED ((HRESULT)0x80040154)

EXPORTED HRESULT DxcCreateInstance(const GUID *class_id, const GUID *id, void **result);
EXPORTED HRESULT DxcCreateInstance2(void *allocator, const GUID *class_id, const GUID *id, void **result);

static Object *new_empty_arguments(void) {
    return &new_argument_list(NULL, NULL, NULL, NULL, 0, NULL, 0)->object;
}

static const struct {
    const char *id;
    Object *(*create)(void);
} CLASSES[] = {
    {"73e22d93-e6ce-47f3-b5bf-f0664f39c1b0", new_compiler},
    {"6245d6af-66e0-48fd-80b4-4d271796748c", new_utilities},
    {"3e56ae82-224d-470f-a1a1-fe3016ee9f9d", new_empty_arguments},
    {"b9f54489-55b8-400c-ba3a-1675e4728b91", new_container_reader},
    {"8ca3e215-f728-4cf3-8cdd-88af917587a1", new_validator},
    {"ef6a8087-b0ea-4d56-9e45-d07e1a8b7806", new_linker},
    {"94134294-411f-4574-b4d0-8741e25240d2", new_container_builder},
    {"54621dfb-f2ce-457e-ae8c-ec355faeec7c", new_pdb_reader},
};

HRESULT DxcCreateInstance(const GUID *class_id, const GUID *id, void **result) {
    FAIL_WITHOUT_MEMORY;
    if (!result)
        return E_POINTER;
    *result = NULL;
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++)
        if (is_among(class_id, CLASSES[i].id))
            return hand_over(CLASSES[i].create(), id, result);
    return CLASS_NOT_REGISTERED;
}

// Kiln keeps to its own memory.
HRESULT DxcCreateInstance2(void *allocator, const GUID *class_id, const GUID *id, void **result) {
    (void)allocator;
    return DxcCreateInstance(class_id, id, result);
}
