file(GLOB hlsl_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*/*.c ${CMAKE_CURRENT_LIST_DIR}/*/*.cpp)
target_sources(${PART} PRIVATE ${hlsl_sources})

# For add_needed_keywords in lex/preprocessor_shim.cpp.
target_link_options(${PART} INTERFACE LINKER:--wrap=_ZN5clang15IdentifierTable11AddKeywordsERKNS_11LangOptionsE)

# For lex/legacy_paste_shim.cpp.
target_link_options(${PART} INTERFACE
    LINKER:--wrap=_ZN5clang12Preprocessor10EnterMacroERNS_5TokenENS_14SourceLocationEPNS_9MacroInfoEPNS_9MacroArgsE
    LINKER:--wrap=_ZN5clang12Preprocessor24cacheMacroExpandedTokensEPNS_10TokenLexerEN4llvm8ArrayRefINS_5TokenEEE)
