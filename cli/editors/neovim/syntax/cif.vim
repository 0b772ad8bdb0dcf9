if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'cif'

" Most words of the language may also be names, so only their place makes them keywords.
syntax match cifKeyword /\v\.@1<!<(when|for|each|other|if|then|else|and|or|not|is|any|all|count|was|within|between|before|ago|ever|in|on|after|every|from|to|by|at|best|rolled|tagged|believed|believes|knows|doubts|wants)>/
syntax match cifRole /\v\.@1<!<(me|you|player|here|initiator|receiver|about|intent|outcome|this|rumor|hearer|teller|true|false|nobody|nowhere)>/
syntax match cifStatement /\v^\s*\zs(tags|requires|about|tells|asks|roll|thresholds|initiator|receiver|let|pick|transfer|emit|move|start|tell|expose|appraise|meets|fails|affects|include|road|place|expect|wait)\ze +[^ =]/
syntax match cifDeclaration /\v^\s*\zs((extend|replace|remove|secret|game|default) +)*(trait|status|feeling|relation|fact|enum|constant|condition|formula|character|influence|intent|tag|everyone|interaction|dialog|phrase|trigger|event|rumor|culture|goal|emotion|scene|settings|test)\ze +(is>|[ =])@!/
syntax match cifNumber /\v<\d+(\.\d+)?(ms|[smhd])?>/
syntax match cifLabel /\[[^]]*\]/
syntax match cifInsert /\\.\|{[^}"]*}/ contained
syntax region cifText start=/"/ skip=/\\./ end=/"\|$/ contains=cifInsert,@Spell
syntax match cifComment "//.*" contains=@Spell

highlight default link cifKeyword Keyword
highlight default link cifRole Constant
highlight default link cifStatement Statement
highlight default link cifDeclaration Type
highlight default link cifNumber Number
highlight default link cifLabel Label
highlight default link cifInsert Special
highlight default link cifText String
highlight default link cifComment Comment
