// The way out of work that cannot go on, so that no caller checks an allocation for NULL.
//
// An escape is a longjmp to the innermost ON_ESCAPE of its thread. It crosses LLVM's and Clang's frames only
// from LLVM's two handlers that must not return. Code that they call back goes through run_callback.
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum EscapeReason { ESCAPE_NONE, ESCAPE_NO_MEMORY, ESCAPE_LLVM } EscapeReason;

typedef struct Escape {
    jmp_buf target;
    struct Escape *outer;
    size_t locks_before;
    volatile EscapeReason reason;
} Escape;

// The statement after it runs when anything in the rest of the block escapes. It must leave the block.
#define ON_ESCAPE(name) \
    Escape name __attribute__((cleanup(escape_close))); \
    if (setjmp(escape_open(&name)->target))

Escape *escape_open(Escape *point);
void escape_close(const Escape *point);

// Aborts where the thread has no ON_ESCAPE.
__attribute__((noreturn)) void escape(EscapeReason reason);
bool can_escape(void);
const char *llvm_complaint(void); // after ESCAPE_LLVM

typedef void Work(void *user);

EscapeReason catch_escape(Work *work, void *user);

// For a function that LLVM or Clang calls. An escape from `work` makes it return false, as do all later
// calls, and waits for resume_escape or for the end of catch_escape.
bool run_callback(Work *work, void *user);
void resume_escape(void);

// Runs code that is not Kiln's, with no way out.
void run_without_escapes(Work *work, void *user);

// An escape releases each lock that was noted since its ON_ESCAPE, and not forgotten.
void note_lock(void *lock, Work *release);
void forget_lock(const void *lock);
