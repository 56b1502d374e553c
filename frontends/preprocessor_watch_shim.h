// Keeps Clang's preprocessor within frontends/limits.h, and from its pragmas for debugging and modules.
//
// Clang cannot be told to stop. So past a limit, all that is left of the source reads as empty, and Clang
// returns by itself.
#pragma once

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

class PreprocessorWatch : public clang::PPCallbacks {
  public:
    struct Rules {
        size_t stack_bytes; // Clang reads nested macro arguments and expressions by recursion
        const char *too_deep;
        bool expands_pasted_arguments;
    };

    // The preprocessor owns the result. `on_token` sees each token until the watch stops.
    static PreprocessorWatch *attach(clang::Preprocessor &preprocessor, Rules rules,
                                     llvm::unique_function<void(const clang::Token &)> on_token = {});

    void stop(); // and silences Clang
    bool has_stopped() const {
        return is_stopped;
    }
    void refuse(clang::SourceLocation at, const llvm::Twine &problem);

    uint64_t steps = 0, text_bytes = 0; // so far

  private:
    clang::Preprocessor &preprocessor;
    Rules rules;
    uintptr_t stack_start;
    enum { OUTSIDE, AFTER_PRAGMA, AFTER_CLANG } pragma_place = OUTSIDE;
    bool is_stopped = false, is_skipping = false;

    PreprocessorWatch(clang::Preprocessor &preprocessor, Rules rules);
    void check(clang::SourceLocation at, uint64_t coming_steps);
    uint64_t measure_expansion(const clang::MacroInfo &macro, clang::MacroArgs *arguments);
    void follow_pragma(clang::Token &token);
    void skip_to_end(clang::Token &token);
    void take(clang::Token &token);

    void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition, clang::SourceRange,
                      const clang::MacroArgs *arguments) override;
    void PragmaDirective(clang::SourceLocation, clang::PragmaIntroducerKind) override;
};
