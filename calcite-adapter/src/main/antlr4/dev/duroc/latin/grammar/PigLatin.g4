/*
 * One statement of Pig Latin, after parameters are replaced and without its closing semicolon.
 * Grunt's commands, which end with their line, never reach this grammar.
 *
 * Every decision needs only a few tokens and no calling context, so the parser runs in SLL mode.
 * It accepts a little more than Pig does where the binder can give a better message, and
 * PigSyntax finds whatever of that goes on to run.
 */
grammar PigLatin;

options { caseInsensitive = true; }

statement : statementBody EOF ;

statementBody
    : (name '=' | '=>')? (operator | '(' operator ')')                        # assignment
    | name '=' (name | '@')                                                   # realias
    | (name '=')? storeClause parallel?                                       # store
    | SPLIT relation INTO branch (',' branch)+                                # split
    | ASSERT relation BY expression (',' STRING)?                             # assertion
    | DEFINE name functionSpec                                                # defineFunction
    | DEFINE name COMMAND commandOption*                                      # defineCommand
    | DEFINE name '(' parameters=names? ')' RETURNS (results=names | VOID) macroBody # defineMacro
    | (names '=')? name '(' (macroArgument (',' macroArgument)*)? ')'         # macroCall
    | IMPORT STRING                                                           # importMacros
    ;

branch : name (IF expression | OTHERWISE ALL?) ;
storeClause : STORE relation INTO STRING (USING functionSpec)? ;
loadClause : LOAD STRING (USING functionSpec)? asClause? ;

commandOption
    : (SHIP | CACHE) '(' strings? ')'
    | (INPUT | OUTPUT) '(' channel (',' channel)* ')'
    | STDERR '(' (STRING (LIMIT INTEGER)?)? ')'
    ;
channel : (STDIN | STDOUT | STRING) (USING functionSpec)? ;

macroBody : '{' (macroBody | ~('{' | '}'))* '}' ;
macroArgument : name | STRING | POSITION | '-'? number ;

// ---- Operators

operator : operatorBody (USING STRING)? (PARTITION BY functionName)? parallel? ;
parallel : PARALLEL INTEGER ;
relation : name | '@' | '(' operator ')' ;
relations : relation (',' relation)* ;

operatorBody
    : loadClause                                                              # load
    | FOREACH relation (generate | '{' (step ';'+)* generate ';'+ '}')        # foreach
    | FILTER relation BY expression                                           # filter
    | (GROUP | COGROUP) groupInput (',' groupInput)*                          # group
    | JOIN joinInput (side=(LEFT | RIGHT | FULL) OUTER?)? (',' joinInput)+    # join
    | CROSS relations                                                         # cross
    | UNION ONSCHEMA? relations                                               # union
    | DISTINCT relation                                                       # distinct
    | ORDER relation BY sortKeys (USING functionSpec)?                        # order
    | RANK relation (BY sortKeys DENSE?)?                                     # rank
    | LIMIT relation expression                                               # limit
    | SAMPLE relation expression                                              # sample
    | CUBE relation BY dimensions (',' dimensions)*                           # cube
    | STREAM relation THROUGH (COMMAND | name) asClause?                      # stream
    | MAPREDUCE STRING ('(' strings ')')? storeClause loadClause COMMAND?     # mapReduce
    ;

groupInput : relation (BY argument | ALL | ANY) (INNER | OUTER)? ;
joinInput : relation BY argument ;
dimensions : (CUBE | ROLLUP) '(' arguments ')' ;
sortKeys : sortKey (',' sortKey)* ;
sortKey : '(' column direction=(ASC | DESC) ')' | argument direction=(ASC | DESC)? ;

generate : GENERATE item (',' item)* ;
item : (FLATTEN '(' argument ')' | argument) asClause? ;

step : name '=' nested ;
nested
    : FILTER bag BY expression                    # nestedFilter
    | ORDER bag BY sortKeys (USING functionSpec)? # nestedOrder
    | DISTINCT bag                                # nestedDistinct
    | LIMIT bag expression                        # nestedLimit
    | CROSS bag (',' bag)*                        # nestedCross
    | FOREACH bag generate                        # nestedForeach
    | expression                                  # nestedValue
    ;
bag : column projection* ;

// ---- Expressions, from the loosest binding to the tightest

expression : conjunction (OR conjunction)* ;
conjunction : negation (AND negation)* ;
negation : NOT negation | predicate ;
predicate : sum (IS NOT? NULL | IN '(' expression (',' expression)* ')' | comparator sum)? ;
comparator : '==' | '!=' | '<' | '<=' | '>' | '>=' | EQ | NEQ | LT | LTE | GT | GTE | MATCHES ;
sum : product (operators+=('+' | '-') product)* ;
product : unary (operators+=('*' | '/' | '%') unary)* ;
unary : '-' unary | '(' (namedType | mapBody) ')' unary | primary projection* ;
projection : '.' (column | '(' column (',' column)* ')') | '#' (STRING | NULL) ;

primary
    : (number | STRING | NULL | TRUE | FALSE)                                 # literal
    | INVOKE ('&' | '(' receiver=argument ')') functionName '(' arguments? ')' # invoke
    | functionName '(' arguments? ')'                                         # call
    | column                                                                  # reference
    | CASE (when+ | subject=expression when+) (ELSE otherwise=expression)? END # caseOf
    | '(' (arguments ('?' expression ':' expression)?)? ')'                   # parentheses
    | '{' arguments? '}'                                                      # braces
    | '[' (entry (',' entry)* | arguments)? ']'                               # brackets
    ;
when : WHEN expression THEN expression ;
entry : STRING '#' unary ;

arguments : argument (',' argument)* ;
argument : '*' | first=column '..' last=column? | '..' last=column | expression ;
column : name | GROUP | POSITION ;
number : INTEGER | LONG_NUMBER | FLOAT_NUMBER | DOUBLE_NUMBER | BIG_INTEGER | BIG_DECIMAL ;

// ---- Schemas

asClause : AS ('(' fields? ')' | name (':' type)? | namedType) ;
fields : field (',' field)* ;
field : name (':' type)? | type ;
type : namedType | tupleBody | bagBody | mapBody ;
namedType
    : scalar=(BOOLEAN | INT | LONG | FLOAT | DOUBLE | BIGINTEGER | BIGDECIMAL | DATETIME
        | CHARARRAY | BYTEARRAY)
    | TUPLE tupleBody
    | BAG bagBody
    | MAP mapBody
    ;
tupleBody : '(' fields? ')' ;
bagBody : '{' (((name | NULL) ':')? TUPLE? tupleBody)? '}' ;
mapBody : '[' ((name ':')? type)? ']' ;

// ---- Names

names : name (',' name)* ;
name : IDENTIFIER | RANK | CUBE | IN | WHEN | THEN | ELSE | END | ANY ;
strings : STRING (',' STRING)* ;
functionSpec : functionName ('(' strings? ')')? ;
functionName : (IDENTIFIER | RANK | CUBE | functionWord) (('.' | '$') packageWord)* ;
functionWord
    : ASSERT | DISTINCT | FILTER | ORDER | JOIN | CROSS | UNION | SPLIT | LIMIT | SAMPLE | LEFT
    | RIGHT | ROLLUP | MATCHES | STREAM | INPUT | OUTPUT | CACHE | PARTITION | IF | ALL
    ;
packageWord
    : name | functionWord | GROUP | COGROUP | LOAD | STORE | FOREACH | GENERATE | FLATTEN | IMPORT
    | DEFINE | MAPREDUCE | INNER | OUTER | FULL | PARALLEL | AND | OR | NOT | IS | AS | BY | NULL
    | TRUE | FALSE | BOOLEAN | INT | LONG | FLOAT | DOUBLE | BIGINTEGER | BIGDECIMAL | DATETIME
    | CHARARRAY | BYTEARRAY | TUPLE | BAG | MAP | EQ | NEQ | LT | LTE | GT | GTE | ASC | DESC
    ;

// ---- Tokens. Keywords ignore case.

ALL : 'ALL' ;  AND : 'AND' ;  ANY : 'ANY' ;  AS : 'AS' ;  ASC : 'ASC' ;  ASSERT : 'ASSERT' ;
BAG : 'BAG' ;  BIGDECIMAL : 'BIGDECIMAL' ;  BIGINTEGER : 'BIGINTEGER' ;  BOOLEAN : 'BOOLEAN' ;
BY : 'BY' ;  BYTEARRAY : 'BYTEARRAY' ;  CACHE : 'CACHE' ;  CASE : 'CASE' ;
CHARARRAY : 'CHARARRAY' ;  COGROUP : 'COGROUP' ;  CROSS : 'CROSS' ;  CUBE : 'CUBE' ;
DATETIME : 'DATETIME' ;  DEFINE : 'DEFINE' ;  DENSE : 'DENSE' ;  DESC : 'DESC' ;
DISTINCT : 'DISTINCT' ;  DOUBLE : 'DOUBLE' ;  ELSE : 'ELSE' ;  END : 'END' ;  EQ : 'EQ' ;
FALSE : 'FALSE' ;  FILTER : 'FILTER' ;  FLATTEN : 'FLATTEN' ;  FLOAT : 'FLOAT' ;
FOREACH : 'FOREACH' ;  FULL : 'FULL' ;  GENERATE : 'GENERATE' ;  GROUP : 'GROUP' ;  GT : 'GT' ;
GTE : 'GTE' ;  IF : 'IF' ;  IMPORT : 'IMPORT' ;  IN : 'IN' ;  INNER : 'INNER' ;
INPUT : 'INPUT' ;  INT : 'INT' ;  INTO : 'INTO' ;  INVOKE : 'INVOKE' ;  IS : 'IS' ;
JOIN : 'JOIN' ;  LEFT : 'LEFT' ;  LIMIT : 'LIMIT' ;  LOAD : 'LOAD' ;  LONG : 'LONG' ;
LT : 'LT' ;  LTE : 'LTE' ;  MAP : 'MAP' ;  MATCHES : 'MATCHES' ;  NEQ : 'NEQ' ;  NOT : 'NOT' ;
NULL : 'NULL' ;  ONSCHEMA : 'ONSCHEMA' ;  OR : 'OR' ;  ORDER : 'ORDER' ;
OTHERWISE : 'OTHERWISE' ;  OUTER : 'OUTER' ;  OUTPUT : 'OUTPUT' ;  PARALLEL : 'PARALLEL' ;
PARTITION : 'PARTITION' ;  RANK : 'RANK' ;  RETURNS : 'RETURNS' ;  RIGHT : 'RIGHT' ;
ROLLUP : 'ROLLUP' ;  SAMPLE : 'SAMPLE' ;  SHIP : 'SHIP' ;  SPLIT : 'SPLIT' ;
STDERR : 'STDERR' ;  STDIN : 'STDIN' ;  STDOUT : 'STDOUT' ;  STORE : 'STORE' ;
STREAM : 'STREAM' ;  THEN : 'THEN' ;  THROUGH : 'THROUGH' ;  TRUE : 'TRUE' ;  TUPLE : 'TUPLE' ;
UNION : 'UNION' ;  USING : 'USING' ;  VOID : 'VOID' ;  WHEN : 'WHEN' ;
MAPREDUCE : 'MAPREDUCE' | 'NATIVE' ;

IDENTIFIER : WORD ('::' WORD)* ;
POSITION : '$' DIGITS ;
INTEGER : DIGITS ;
LONG_NUMBER : DIGITS 'L' ;
BIG_INTEGER : DIGITS 'BI' ;
DOUBLE_NUMBER : REAL ;
FLOAT_NUMBER : REAL 'F' ;
BIG_DECIMAL : REAL 'BD' ;
STRING : '\'' (~['\\] | '\\' .)* '\'' ;
COMMAND : '`' ~'`'* '`' ;

// No-break spaces come with scripts that were copied from slides.
SPACE : [ \t\r\n\f\u00A0\uFEFF]+ -> skip ;
COMMENT : ('--' ~[\r\n]* | '/*' .*? '*/') -> skip ;

// No rule accepts these. They exist so that the parser can say what is wrong with them.
MISQUOTED : '"' ~["\r\n]* '"' | [\u2018\u2019\u201C\u201D] ~[\u2018\u2019\u201C\u201D'\r\n]* [\u2018\u2019\u201C\u201D'] ;
FOREIGN : '<>' | '&&' | '||' | '/*' | '//' ;
STRAY : [\uD800-\uDBFF] . | . ;

fragment WORD : [A-Z] [A-Z0-9_]* ;
fragment DIGITS : [0-9]+ ;
fragment REAL : (DIGITS ('.' DIGITS)? | '.' DIGITS) ('E' [+\-]? DIGITS)? ;
