// Passes the preprocessor's events to kept_headers.c, and gives it kept macros as it meets their names.
#include "frontends/preprocessor_watch_shim.h"
#include "support/escape_shim.h"

extern "C" {
#include "frontends/hlsl/lex/kept_headers_shim.h"
}

#include <clang/Lex/HeaderSearch.h>

using clang::IdentifierInfo;
using clang::SourceLocation;

struct HeaderObserver : clang::PPCallbacks, clang::IdentifierInfoLookup {
    Lexer *lexer;
    clang::Preprocessor &preprocessor;
    clang::SourceManager &sources = preprocessor.getSourceManager();
    PreprocessorWatch *watch = nullptr;
    Effort effort{};
    clang::OptionalFileEntryRef found;
    llvm::SmallVector<IdentifierInfo *> undefined; // a list, since macros can name each other in long chains
    enum { NO_PRAGMA, PRAGMA_BEGUN, PRAGMA_OF_CLANG } pragma = NO_PRAGMA;

    HeaderObserver(Lexer *lexer, clang::Preprocessor &preprocessor)
        : lexer(lexer), preprocessor(preprocessor) {}

    Word *word_of(const IdentifierInfo *identifier) const {
        if (!identifier->getFETokenInfo())
            run_callback([&] {
                const Name *name = lexer_intern(lexer, identifier->getNameStart(), identifier->getLength());
                const_cast<IdentifierInfo *>(identifier)->setFETokenInfo(const_cast<Name *>(name));
            });
        return static_cast<Word *>(identifier->getFETokenInfo());
    }

    void test(const IdentifierInfo *identifier) const {
        Word *word = identifier ? word_of(identifier) : nullptr;
        if (word && must_log_test(lexer, word))
            run_callback([&] { log_test(lexer, word); });
    }

    IdentifierInfo *identifier_of(const Name *name) const {
        return name ? preprocessor.getIdentifierInfo(
                          {name->text, reinterpret_cast<const Word *>(name)->length})
                    : nullptr;
    }

    void define(IdentifierInfo *identifier, const KeptMacro &kept) const {
        SourceLocation start = SourceLocation::getFromRawEncoding(*kept.file_start);
        const char *text = sources.getCharacterData(start);
        clang::MacroInfo *macro = preprocessor.AllocateMacroInfo(start.getLocWithOffset(int(kept.offset)));
        macro->setDefinitionEndLoc(start.getLocWithOffset(int(kept.end_offset)));
        llvm::SmallVector<IdentifierInfo *> parameters;
        for (const MacroToken &parameter : llvm::ArrayRef(kept.tokens, kept.parameter_count))
            parameters.push_back(identifier_of(parameter.name));
        macro->setParameterList(parameters, preprocessor.getPreprocessorAllocator());
        llvm::SmallVector<clang::Token, 32> body;
        for (const MacroToken &old : llvm::ArrayRef(kept.tokens + kept.parameter_count, kept.token_count)) {
            clang::Token &token = body.emplace_back();
            token.startToken();
            token.setKind(static_cast<clang::tok::TokenKind>(old.kind));
            token.setFlag(static_cast<clang::Token::TokenFlags>(old.flags));
            token.setLocation(start.getLocWithOffset(int(old.offset)));
            token.setLength(old.length);
            if (token.isLiteral())
                token.setLiteralData(text + old.offset);
            else
                token.setIdentifierInfo(identifier_of(old.name));
        }
        macro->setTokens(body, preprocessor.getPreprocessorAllocator());
        if (kept.is_function_like)
            macro->setIsFunctionLike();
        if (kept.has_c99_varargs)
            macro->setIsC99Varargs();
        if (kept.has_gnu_varargs)
            macro->setIsGNUVarargs();
        if (kept.pastes_comma)
            macro->setHasCommaPasting();
        preprocessor.appendDefMacroDirective(identifier, macro);
    }

    void define_kept(IdentifierInfo *identifier) {
        undefined.push_back(identifier);
        if (undefined.size() > 1)
            return;
        for (size_t i = 0; i < undefined.size(); i++) // NOLINT(modernize-loop-convert): it grows
            define(undefined[i], *word_of(undefined[i])->macro);
        undefined.clear();
    }

    IdentifierInfo *get(llvm::StringRef name) override {
        IdentifierInfo *identifier = &preprocessor.getIdentifierTable().getOwn(name);
        const Word *word = word_of(identifier);
        if (word && word->macro)
            define_kept(identifier);
        return identifier;
    }

    static FoundFile describe(clang::OptionalFileEntryRef file) {
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the key of a StringMap ends in a NUL
        return file ? FoundFile{file->getName().data(), file->getUniqueID().getFile()} : FoundFile{};
    }

    // The watch counts, and kept_headers.c adds to the count.
    template <typename Function> void with_effort(Function work) {
        effort = {watch->steps, watch->text_bytes};
        run_callback(work);
        watch->steps = effort.steps;
        watch->text_bytes = effort.text_bytes;
    }

    // Clang's own pragmas can restore a macro, or change what it reports.
    void settle_pragma() {
        if (std::exchange(pragma, NO_PRAGMA) == PRAGMA_OF_CLANG)
            stop_header_log(lexer);
    }

    void PragmaDirective(SourceLocation at, clang::PragmaIntroducerKind) override {
        settle_pragma();
        if (!sources.isWrittenInBuiltinFile(at))
            pragma = PRAGMA_BEGUN;
    }

    void begin_pragma(const IdentifierInfo *name) {
        bool is_once = name && name->isStr("once");
        pragma = !name || is_once || name->isStr("region") || name->isStr("endregion") ? NO_PRAGMA
                                                                                       : PRAGMA_OF_CLANG;
        if (is_once)
            run_callback([&] { log_once(lexer); });
    }

    void FileChanged(SourceLocation at, FileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                     clang::FileID) override {
        settle_pragma();
        if (preprocessor.getDiagnostics().hasErrorOccurred()) // it may keep quiet about the next ones
            stop_header_log(lexer);
        bool is_done = false;
        if (reason == EnterFile) {
            FoundFile file = describe(sources.getFileEntryRefForID(sources.getFileID(at)));
            with_effort([&] { is_done = log_entry(lexer, file, at.getRawEncoding()); });
        } else if (reason == ExitFile) {
            with_effort([&] { is_done = log_exit(lexer); });
        } else {
            spoil_open_readings(lexer);
        }
        if (auto *file = static_cast<clang::Lexer *>(preprocessor.getCurrentFileLexer()); is_done)
            file->seek(file->getBuffer().size(), false);
    }

    void InclusionDirective(SourceLocation, const clang::Token &directive, llvm::StringRef name,
                            bool is_angled, clang::CharSourceRange, clang::OptionalFileEntryRef file,
                            llvm::StringRef, llvm::StringRef, const clang::Module *, bool,
                            clang::SrcMgr::CharacteristicKind) override {
        if (!directive.getIdentifierInfo()->isStr("include"))
            stop_header_log(lexer);
        llvm::SmallString<128> spelling(name);
        llvm::sys::path::native(spelling);
        run_callback([&] { log_include(lexer, spelling.c_str(), is_angled, describe(file)); });
    }

    void FileSkipped(const clang::FileEntryRef &file, const clang::Token &,
                     clang::SrcMgr::CharacteristicKind) override {
        test(preprocessor.getHeaderSearchInfo().getFileInfo(file).getControllingMacro(nullptr));
    }

    void EmbedDirective(SourceLocation, llvm::StringRef, bool, clang::OptionalFileEntryRef,
                        const clang::LexEmbedParametersResult &) override {
        spoil_open_readings(lexer);
    }

    void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition, clang::SourceRange,
                      const clang::MacroArgs *) override {
        const IdentifierInfo *identifier = name.getIdentifierInfo();
        test(identifier);
        if (definition.getMacroInfo()->isBuiltinMacro() && !identifier->isStr("__LINE__") &&
            !identifier->isStr("__FILE__"))
            spoil_open_readings(lexer);
    }

    MacroToken keep(const IdentifierInfo *identifier) const {
        return {0, 0, 0, 0, identifier ? reinterpret_cast<const Name *>(word_of(identifier)) : nullptr};
    }

    void MacroDefined(const clang::Token &name, const clang::MacroDirective *directive) override {
        const clang::MacroInfo &macro = *directive->getMacroInfo();
        uint32_t offset = sources.getFileOffset(name.getLocation());
        uint32_t start = name.getLocation().getRawEncoding() - offset;
        llvm::SmallVector<MacroToken, 32> tokens;
        for (const IdentifierInfo *parameter : macro.params())
            tokens.push_back(keep(parameter));
        for (const clang::Token &token : macro.tokens())
            tokens.push_back({token.getKind(), uint16_t(token.getFlags()),
                              token.getLocation().getRawEncoding() - start, token.getLength(),
                              keep(token.getIdentifierInfo()).name});
        KeptMacro kept{nullptr,
                       offset,
                       macro.getDefinitionEndLoc().getRawEncoding() - start,
                       macro.getNumParams(),
                       macro.getNumTokens(),
                       macro.isFunctionLike(),
                       macro.isC99Varargs(),
                       macro.isGNUVarargs(),
                       macro.hasCommaPasting(),
                       tokens.data()};
        uint32_t end = kept.token_count ? tokens.back().offset + tokens.back().length : kept.end_offset + 1;
        const char *text = sources.getCharacterData(name.getLocation());
        Word *word = word_of(name.getIdentifierInfo());
        run_callback([&] { log_definition(lexer, word, text, end - offset, &kept); });
    }

    // A built-in macro has no text, so one that is gone gets an empty one.
    void MacroUndefined(const clang::Token &name, const clang::MacroDefinition &definition,
                        const clang::MacroDirective *) override {
        const IdentifierInfo *identifier = name.getIdentifierInfo();
        Word *word = word_of(identifier);
        bool was_built_in = definition && definition.getMacroInfo()->isBuiltinMacro();
        run_callback([&] { log_definition(lexer, word, was_built_in ? "" : nullptr, 0, nullptr); });
    }
};

HeaderObserver *attach_header_observer(Lexer *lexer, clang::Preprocessor &preprocessor) {
    auto *observer = new HeaderObserver(lexer, preprocessor);
    preprocessor.addPPCallbacks(std::unique_ptr<clang::PPCallbacks>(observer));
    preprocessor.getIdentifierTable().setExternalIdentifierLookup(observer);
    return observer;
}

void observe_effort_of(HeaderObserver *observer, PreprocessorWatch *watch) {
    observer->watch = watch;
}

void observe_token(HeaderObserver *observer, const clang::Token &token) {
    bool is_skipped = token.is(clang::tok::raw_identifier);
    const IdentifierInfo *identifier =
        is_skipped || token.isAnnotation() ? nullptr : token.getIdentifierInfo();
    if (observer->pragma == HeaderObserver::PRAGMA_BEGUN)
        observer->begin_pragma(identifier);
    observer->test(identifier);
}

void observe_end(HeaderObserver *observer) {
    observer->settle_pragma();
    observer->with_effort([&] { log_exit(observer->lexer); });
}

void observe_own_pragma(HeaderObserver *observer) {
    observer->pragma = HeaderObserver::NO_PRAGMA;
}

uint32_t observer_file_position(const HeaderObserver *observer, uint32_t position) {
    return observer->sources.getFileLoc(SourceLocation::getFromRawEncoding(position)).getRawEncoding();
}

FoundFile observer_find(HeaderObserver *observer, const uint32_t *includers, uint32_t count,
                        const char *spelling, bool is_angled) {
    const clang::SourceManager &sources = observer->sources;
    llvm::SmallVector<std::pair<clang::OptionalFileEntryRef, clang::DirectoryEntryRef>, 16> around;
    for (uint32_t start : llvm::reverse(llvm::ArrayRef(includers, count)))
        if (auto file =
                sources.getFileEntryRefForID(sources.getFileID(SourceLocation::getFromRawEncoding(start))))
            around.emplace_back(file, file->getDir());
    clang::ConstSearchDirIterator folder = nullptr;
    observer->found = observer->preprocessor.getHeaderSearchInfo().LookupFile(
        spelling, SourceLocation::getFromRawEncoding(includers[count - 1]), is_angled, nullptr, &folder,
        around, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
    return HeaderObserver::describe(observer->found);
}

uint32_t observer_place_found(HeaderObserver *observer, uint32_t includer) {
    clang::SourceManager &sources = observer->sources;
    clang::FileID file =
        observer->found ? sources.createFileID(*observer->found, SourceLocation::getFromRawEncoding(includer),
                                               clang::SrcMgr::C_User)
                        : clang::FileID();
    return sources.getLocForStartOfFile(file).getRawEncoding();
}

// One whose name Clang has not met yet is defined when it does.
void observer_set_macro(HeaderObserver *observer, const Word *word) {
    clang::Preprocessor &preprocessor = observer->preprocessor;
    const clang::IdentifierTable &table = preprocessor.getIdentifierTable();
    auto known = table.find({word->name.text, word->length});
    if (known == table.end())
        return;
    if (word->macro)
        observer->define_kept(known->second);
    else if (known->second->hasMacroDefinition())
        preprocessor.appendMacroDirective(
            known->second, new (preprocessor.getPreprocessorAllocator()) clang::UndefMacroDirective(
                               observer->sources.getLocForStartOfFile(observer->sources.getMainFileID())));
}

Effort *observer_effort(HeaderObserver *observer) {
    return &observer->effort;
}
