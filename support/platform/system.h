// This process and its machine.
#pragma once

#include "support/vec.h"

// The first call of a program's main. Returns its arguments as UTF-8, with a NULL after them. The standard
// streams then carry bytes as they are, and a limit on a file's size is an error like a full disk.
char **start_program(char **argv);

// Runs `program` in place of this process, with the same streams. Returns only on failure, with errno.
void become_program(const char *program, char **argv);

// After a crash, even by a stack that overflowed, the process ends with the status that `handler` returns.
// It can do little but write_all. NULL leaves crashes to the system.
void on_crash(int (*handler)(void));

const char *own_program(Arena *arena); // its absolute path, with slashes; or NULL
uint32_t core_count(void);             // that this process may use
double monotonic_seconds(void);

// Calls `visit` for the bytes that tell one build of each loaded library from another.
typedef void LibraryVisitor(void *user, const char *path, const void *mark, size_t size);
void visit_library_marks(LibraryVisitor *visit, void *user);

typedef enum SystemLibrary { LIBRARY_VULKAN, LIBRARY_OPENCL, LIBRARY_PNG } SystemLibrary;
typedef void AnyFunction(void);

// Both return NULL on failure, and library_problem then says why.
void *open_library(SystemLibrary library);
AnyFunction *library_function(void *library, const char *name);
const char *library_problem(void);
