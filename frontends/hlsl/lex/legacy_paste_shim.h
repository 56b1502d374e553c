// -flegacy-macro-expansion: an argument is expanded before ## pastes it.
#pragma once

#include <clang/Lex/Preprocessor.h>

class LegacyPaste : public clang::PPCallbacks {
  public:
    explicit LegacyPaste(clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}

    void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition,
                      clang::SourceRange range, const clang::MacroArgs *arguments) override;

    // Must be called for each token that the preprocessor reads, those of directives too.
    void restore_macro();

  private:
    struct Forms {
        clang::MacroInfo *written, *widened, *empty;
        llvm::SmallVector<unsigned> expanded; // the parameters, in the order of their first uses
    };

    Forms make_forms(const clang::MacroInfo &macro);
    clang::MacroArgs *widen_arguments(const Forms &forms, clang::MacroArgs &arguments);

    clang::Preprocessor &preprocessor;
    llvm::DenseMap<const clang::MacroInfo *, Forms> known;
    clang::MacroInfo *emptied = nullptr;
};
