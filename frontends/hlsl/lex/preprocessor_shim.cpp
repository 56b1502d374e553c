// Sets up Clang's preprocessor for HLSL, and passes its files, tokens and diagnostics through.
#include "frontends/preprocessor_watch_shim.h"
#include "support/escape_shim.h"

extern "C" {
#include "frontends/hlsl/lex/kept_headers_shim.h"
}

#include "frontends/hlsl/lex/legacy_paste_shim.h"

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/ModuleLoader.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/xxhash.h>

namespace {

constexpr size_t MOST_STACK_BYTES = 1 << 19;

// The last folder of the search path. A look-up gets here only when no file has the exact name.
constexpr llvm::StringLiteral ANY_CASE_FOLDER = "/<any case>";

// #pragma once knows a file by its identity, however the path was spelled.
llvm::vfs::Status make_status(llvm::StringRef path, uint64_t identity, size_t size,
                              llvm::sys::fs::file_type type) {
    llvm::SmallString<256> normal(path);
    if (type == llvm::sys::fs::file_type::regular_file)
        llvm::sys::path::remove_dots(normal, true);
    llvm::sys::fs::UniqueID id(static_cast<uint64_t>(type),
                               identity ? identity : llvm::xxh3_64bits(normal.str()));
    return {path, id, {}, 0, 0, size, type, llvm::sys::fs::all_read};
}

struct OpenFile : llvm::vfs::File {
    const SourceFile *file;
    explicit OpenFile(const SourceFile *file) : file(file) {}

    llvm::ErrorOr<llvm::vfs::Status> status() override {
        llvm::vfs::Status result =
            make_status(file->path, file->identity, file->size, llvm::sys::fs::file_type::regular_file);
        result.ExposesExternalVFSPath = true;
        return result;
    }
    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &, int64_t, bool,
                                                                 bool) override {
        return llvm::MemoryBuffer::getMemBuffer({file->data, file->size}, file->path);
    }
    std::error_code close() override {
        return {};
    }
};

struct LexerFileSystem : llvm::vfs::FileSystem {
    Lexer *lexer;
    // A file goes by the first path that reached it. Clang would give it one name here and another there.
    llvm::DenseMap<llvm::sys::fs::UniqueID, const SourceFile *> first_opened;
    explicit LexerFileSystem(Lexer *lexer) : lexer(lexer) {}

    // Clang opens files, and asks only for the status of folders, which a host's callback cannot list.
    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override {
        return make_status(path.str(), 0, 0, llvm::sys::fs::file_type::directory_file);
    }
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &twine) override {
        std::string path = twine.str();
        const SourceFile *file = nullptr;
        run_callback([&] {
            file = llvm::StringRef(path).starts_with(ANY_CASE_FOLDER)
                       ? lexer_open_ignoring_case(lexer, &path[ANY_CASE_FOLDER.size() + 1])
                       : lexer_open(lexer, path.c_str());
        });
        if (!file)
            return std::make_error_code(std::errc::no_such_file_or_directory);
        if (file->error)
            return std::error_code(file->error, std::generic_category());
        llvm::sys::fs::UniqueID identity = OpenFile(file).status()->getUniqueID();
        return std::make_unique<OpenFile>(first_opened.try_emplace(identity, file).first->second);
    }
    llvm::vfs::directory_iterator dir_begin(const llvm::Twine &, std::error_code &) override {
        return {};
    }
    std::error_code setCurrentWorkingDirectory(const llvm::Twine &) override {
        return {};
    }
    llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override {
        return std::string();
    }
};

// The preprocessor wants only the width of `#if` arithmetic; a real target would link all of Clang's.
struct NoTarget : clang::TargetInfo {
    NoTarget() : TargetInfo(llvm::Triple()) {}
    void getTargetDefines(const clang::LangOptions &, clang::MacroBuilder &) const override {}
    llvm::SmallVector<clang::Builtin::InfosShard> getTargetBuiltins() const override {
        return {};
    }
    BuiltinVaListKind getBuiltinVaListKind() const override {
        return VoidPtrBuiltinVaList;
    }
    bool validateAsmConstraint(const char *&, ConstraintInfo &) const override {
        return false;
    }
    std::string_view getClobbers() const override {
        return "";
    }
    llvm::ArrayRef<const char *> getGCCRegNames() const override {
        return {};
    }
    llvm::ArrayRef<GCCRegAlias> getGCCRegAliases() const override {
        return {};
    }
};

Location locate(const Lexer *lexer, const clang::SourceManager &sources, clang::SourceLocation location) {
    clang::PresumedLoc presumed =
        sources.getPresumedLoc(sources.getFileLoc(location), lexer_follows_line_directives(lexer));
    if (presumed.isInvalid())
        return {};
    return {presumed.getFilename(), presumed.getLine(), presumed.getColumn()};
}

struct Reporter : clang::DiagnosticConsumer {
    Lexer *lexer;
    explicit Reporter(Lexer *lexer) : lexer(lexer) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &info) override {
        if (info.getID() == clang::diag::pp_nonportable_path) // the lexer says it, with the file's name
            return;
        llvm::SmallString<128> message;
        info.FormatDiagnostic(message);
        Severity severity = level >= clang::DiagnosticsEngine::Error     ? SEVERITY_ERROR
                            : level == clang::DiagnosticsEngine::Warning ? SEVERITY_WARNING
                                                                         : SEVERITY_NOTE;
        Location at =
            info.hasSourceManager() ? locate(lexer, info.getSourceManager(), info.getLocation()) : Location{};
        std::string name = info.getDiags()->getDiagnosticIDs()->getWarningOptionForDiag(info.getID()).str();
        run_callback([&] { lexer_report(lexer, severity, at, name.c_str(), message.c_str()); });
    }
};

TokenKind kind_of(const clang::Token &token) {
    switch (token.getKind()) {
#define PUNCTUATOR_CASE(kind, clang_name, spelling) \
    case clang::tok::clang_name: return TOKEN_##kind;
        HLSL_PUNCTUATORS(PUNCTUATOR_CASE)
    case clang::tok::eof: return TOKEN_END;
    case clang::tok::numeric_constant: return TOKEN_NUMBER;
    case clang::tok::string_literal: return TOKEN_STRING;
    case clang::tok::char_constant: return TOKEN_CHARACTER;
    default: return TOKEN_UNKNOWN;
    }
}

Token translate(Lexer *lexer, const clang::Preprocessor &preprocessor, const clang::Token &token) {
    Token result{};
    result.position = token.getLocation().getRawEncoding();
    if (token.isAnnotation()) {
        result.kind = TOKEN_SEMICOLON;
    } else if (clang::IdentifierInfo *identifier = token.getIdentifierInfo()) {
        if (!identifier->getFETokenInfo()) {
            const Name *name = lexer_intern(lexer, identifier->getNameStart(), identifier->getLength());
            identifier->setFETokenInfo(const_cast<Name *>(name));
        }
        result.name = static_cast<const Name *>(identifier->getFETokenInfo());
        result.kind = result.name->kind;
    } else {
        result.kind = kind_of(token);
        if (result.kind != TOKEN_END && result.kind <= TOKEN_CHARACTER) {
            llvm::SmallString<64> buffer;
            llvm::StringRef text = preprocessor.getSpelling(token, buffer);
            result.text = lexer_copy_text(lexer, text.data(), text.size());
        }
    }
    return result;
}

// With no name, it gets every pragma that Clang does not know.
struct PragmaForwarder : clang::PragmaHandler {
    Lexer *lexer;
    HeaderObserver *headers;
    PragmaForwarder(Lexer *lexer, HeaderObserver *headers) : lexer(lexer), headers(headers) {}

    void HandlePragma(clang::Preprocessor &preprocessor, clang::PragmaIntroducer,
                      clang::Token &token) override {
        if (headers)
            observe_own_pragma(headers);
        llvm::SmallVector<clang::Token, 8> words;
        for (; !token.isOneOf(clang::tok::eod, clang::tok::eof); preprocessor.Lex(token))
            words.push_back(token);
        llvm::SmallVector<Token, 8> tokens;
        run_callback([&] {
            for (const clang::Token &word : words)
                tokens.push_back(translate(lexer, preprocessor, word));
            lexer_take_pragma(lexer, tokens.data(), tokens.size());
        });
    }
};

struct Observer : clang::PPCallbacks {
    Lexer *lexer;
    clang::Preprocessor &preprocessor;
    Observer(Lexer *lexer, clang::Preprocessor &preprocessor) : lexer(lexer), preprocessor(preprocessor) {}

    void FileChanged(clang::SourceLocation location, FileChangeReason reason,
                     clang::SrcMgr::CharacteristicKind, clang::FileID) override {
        if (reason == EnterFile)
            run_callback([&] {
                lexer_enter_file(lexer,
                                 preprocessor.getSourceManager().getBufferName(location).str().c_str());
            });
        else if (reason == ExitFile)
            lexer_leave_file(lexer);
    }
    void MacroDefined(const clang::Token &name, const clang::MacroDirective *) override {
        const clang::IdentifierInfo *macro = name.getIdentifierInfo();
        run_callback([&] { lexer_note_macro(lexer, macro->getNameStart(), macro->getLength()); });
    }
    void InclusionDirective(clang::SourceLocation, const clang::Token &, llvm::StringRef, bool,
                            clang::CharSourceRange name, clang::OptionalFileEntryRef file, llvm::StringRef,
                            llvm::StringRef, const clang::Module *, bool,
                            clang::SrcMgr::CharacteristicKind) override {
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the key of a StringMap ends in a NUL
        if (!file || !lexer_found_other_case(lexer, file->getName().data()))
            return;
        Location at = locate(lexer, preprocessor.getSourceManager(), name.getBegin());
        run_callback([&] { lexer_report_other_case(lexer, at); });
    }
};

clang::LangOptions hlsl_language() {
    clang::LangOptions language;
    language.CPlusPlus = language.Bool = language.LineComment = language.DollarIdents = true;
    language.MSVCCompat = true; // searches the folders of all enclosing includers, as dxc does
    return language;
}

} // namespace

struct ClangPreprocessor {
    Lexer *lexer;
    HeaderObserver *headers = nullptr;
    PreprocessorWatch *watch = nullptr;
    bool must_see_each_word = false;
    Reporter reporter{lexer};
    clang::DiagnosticOptions diagnostic_options;
    clang::DiagnosticsEngine diagnostics{llvm::makeIntrusiveRefCnt<clang::DiagnosticIDs>(),
                                         diagnostic_options, &reporter, false};
    clang::FileManager files{{}, llvm::makeIntrusiveRefCnt<LexerFileSystem>(lexer)};
    clang::SourceManager sources{diagnostics, files};
    clang::LangOptions language = hlsl_language();
    NoTarget target;
    clang::HeaderSearchOptions search_options;
    clang::HeaderSearch search{search_options, sources, diagnostics, language, &target};
    clang::TrivialModuleLoader modules;
    clang::PreprocessorOptions options;
    clang::Preprocessor preprocessor{options, diagnostics, language, sources, search, modules};

    // MicrosoftExt reads backslashes in includes as slashes. Set late, it brings no pragmas or macros.
    explicit ClangPreprocessor(Lexer *lexer) : lexer(lexer) {
        language.MicrosoftExt = true;
        options.SourceDateEpoch = 0; // __DATE__ and __TIME__ would make each output differ
    }

    // Clang has just given a token. Unless that came from a macro, it stands right after it in a file.
    void skip_plain_code() {
        auto *file = static_cast<clang::Lexer *>(preprocessor.getCurrentLexer());
        if (!file || must_see_each_word || watch->has_stopped())
            return;
        const char *text = file->getBufferLocation();
        Effort effort{watch->steps, watch->text_bytes};
        size_t read = lex_plain_code(lexer, text, file->getSourceLocation(text).getRawEncoding(), &effort);
        if (!read)
            return;
        file->seek(unsigned(text + read - file->getBuffer().data()), false);
        watch->steps = effort.steps;
        watch->text_bytes = effort.text_bytes;
    }

    void add_include_folder(llvm::StringRef path) {
        if (clang::OptionalDirectoryEntryRef folder = files.getOptionalDirectoryRef(path))
            search.AddSearchPath({*folder, clang::SrcMgr::C_User, false}, true);
    }
};

ClangPreprocessor *preprocessor_create(Lexer *lexer, const SourceFile *main_file, const char *predefines,
                                       const StringVec *include_folders) {
    auto *self = new ClangPreprocessor(lexer);
    for (uint32_t i = 0; i < include_folders->count; i++)
        self->add_include_folder(include_folders->items[i]);
    self->add_include_folder(BUILT_IN_FOLDER);
    self->add_include_folder(ANY_CASE_FOLDER);
    clang::FileEntryRef entry = self->files.getVirtualFileRef(main_file->path, main_file->size, 0);
    self->sources.overrideFileContents(
        entry, llvm::MemoryBufferRef({main_file->data, main_file->size}, main_file->path));
    self->sources.setMainFileID(self->sources.createFileID(entry, {}, clang::SrcMgr::C_User));
    self->preprocessor.Initialize(self->target);
    self->preprocessor.setPredefines(predefines);
    LegacyPaste *legacy =
        lexer_expands_pasted_arguments(lexer) ? new LegacyPaste(self->preprocessor) : nullptr;
    if (legacy)
        self->preprocessor.addPPCallbacks(std::unique_ptr<LegacyPaste>(legacy));
    HeaderObserver *headers = self->headers =
        lexer_keeps_headers(lexer) ? attach_header_observer(lexer, self->preprocessor) : nullptr;
    self->must_see_each_word = legacy != nullptr;
    const clang::IdentifierInfo *poison =
        &self->preprocessor.getIdentifierTable().getOwn("poison"); // of a pragma
    // Added later, it sees each macro first.
    PreprocessorWatch *watch = self->watch = PreprocessorWatch::attach(
        self->preprocessor,
        {MOST_STACK_BYTES, "macro arguments or #if expressions nest too deeply", legacy != nullptr},
        [self, legacy, headers, poison](const clang::Token &token) {
            self->must_see_each_word |=
                token.is(clang::tok::identifier) && token.getIdentifierInfo() == poison;
            if (headers)
                observe_token(headers, token);
            if (legacy)
                legacy->restore_macro();
        });
    if (headers)
        observe_effort_of(headers, watch);
    self->preprocessor.AddPragmaHandler(new PragmaForwarder(lexer, headers));
    self->preprocessor.addPPCallbacks(std::make_unique<Observer>(lexer, self->preprocessor));
    return self;
}

void preprocessor_destroy(ClangPreprocessor *preprocessor) {
    delete preprocessor;
}

void preprocessor_run(ClangPreprocessor *preprocessor) {
    preprocessor->preprocessor.EnterMainSourceFile();
    clang::Token token;
    for (;;) {
        preprocessor->preprocessor.Lex(token);
        if (token.is(clang::tok::eof) && preprocessor->headers)
            observe_end(preprocessor->headers);
        resume_escape();
        if (!lexer_take_token(preprocessor->lexer,
                              translate(preprocessor->lexer, preprocessor->preprocessor, token)))
            return;
        preprocessor->skip_plain_code();
    }
}

Location preprocessor_location(const ClangPreprocessor *preprocessor, uint32_t position) {
    return locate(preprocessor->lexer, preprocessor->sources,
                  clang::SourceLocation::getFromRawEncoding(position));
}

FileSpan preprocessor_span(const ClangPreprocessor *preprocessor, uint32_t position, const FileSpan *last) {
    const clang::SourceManager &sources = preprocessor->sources;
    clang::SourceLocation at = sources.getFileLoc(clang::SourceLocation::getFromRawEncoding(position));
    position = at.getRawEncoding();
    if (position - last->start < last->end - last->start)
        return {position, last->start, last->end, last->location};
    clang::FileID file = sources.getFileID(at);
    if (file.isInvalid() || sources.getSLocEntry(file).getFile().hasLineDirectives())
        return {position, position, position + 1, locate(preprocessor->lexer, sources, at)};
    uint32_t start = sources.getLocForStartOfFile(file).getRawEncoding();
    clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
    return {position, start, start + sources.getFileIDSize(file) + 1, {entry ? entry->getName().data() : ""}};
}

HeaderObserver *preprocessor_observer(ClangPreprocessor *preprocessor) {
    return preprocessor->headers;
}
