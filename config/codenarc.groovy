// Rules for all Groovy: the regression runner, its tests and the suites.
ruleset {
    ruleset('rulesets/basic.xml')
    ruleset('rulesets/braces.xml')
    ruleset('rulesets/unused.xml')
    ruleset('rulesets/imports.xml') {
        MisorderedStaticImports(comesBefore: true)
    }

    CatchNullPointerException
    ConsecutiveBlankLines
    FileEndsWithoutNewline
    Indentation
    LineLength(length: 120)
    MethodSize(maxLines: 60)
    MissingNewInThrowStatement
    NoTabCharacter
    ReturnNullFromCatchBlock
    SpaceAfterComma
    SpaceAfterIf
    SpaceAroundOperator
    TrailingWhitespace
    UnnecessaryDefInMethodDeclaration
    UnnecessaryPublicModifier
    UnnecessarySemicolon
}
