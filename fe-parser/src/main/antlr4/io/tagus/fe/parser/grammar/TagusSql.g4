// The dialect. It has only what Tagus runs: Unsupported.java names the rest when a parse stops at it.
// Where two alternatives match the same text, the first is meant.
grammar TagusSql;

options { caseInsensitive = true; }

import Definitions, Administration, Queries, Names, Keywords, Lexicon;

// Made by Tokens.java from a row of VALUES that holds nothing but literals.
tokens { LITERAL_ROW }

singleStatement: statement? ';'* EOF;

singleExpression: expression EOF;

statement
    : query
    | rowChange
    | transactionStatement
    | explain
    | databaseStatement
    | tableStatement
    | viewStatement
    | accountStatement
    | clusterStatement
    | snapshotStatement
    | resourceStatement
    | sessionStatement
    | show
    | describe
    ;

explain: (EXPLAIN | DESCRIBE | DESC) ANALYZE? VERBOSE? (query | rowChange);

rowChange
    : (INSERT (INTO | OVERWRITE)? | REPLACE INTO?) TABLE? objectName
      (TEMPORARY? partitionNames | PARTITION '(' written='*' ')')? label?
      ('(' (identifier (',' identifier)*)? ')')?
      ((VALUES | VALUE) row (',' row)* | query)                                                      # insert
    | UPDATE objectName alias? SET assignment (',' assignment)* (FROM relations)? where?             # update
    | DELETE FROM objectName partitionNames? alias? (USING relations)? where?                        # delete
    | LOAD DATA LOCAL? INFILE file=STRING REPLACE? INTO TABLE objectName (TEMPORARY? partitionNames)? characterSet?
      ((COLUMNS | FIELDS) fieldOption+)? (LINES TERMINATED BY lineDelimiter=STRING)?
      (IGNORE skipped=INTEGER (LINES | ROWS))? ('(' loadField (',' loadField)* ')')?
      (SET ('(' assignment (',' assignment)* ')' | assignment (',' assignment)*))? properties?       # loadData
    ;

label: WITH LABEL name;

row: LITERAL_ROW | '(' (valueOrDefault (',' valueOrDefault)*)? ')';

valueOrDefault: DEFAULT | expression;

assignment: qualifiedName '=' valueOrDefault;

fieldOption: (TERMINATED | OPTIONALLY? ENCLOSED | ESCAPED) BY STRING;

loadField: identifier | USER_VARIABLE;

transactionStatement
    : (BEGIN WORK? | START TRANSACTION (READ WRITE)?) label?                          # begin
    | START TRANSACTION readingMode (',' readingMode)?                                # beginReading
    | COMMIT WORK?                                                                    # commit
    | ROLLBACK WORK?                                                                  # rollback
    | (RELEASE SAVEPOINT | ROLLBACK WORK? TO SAVEPOINT? | SAVEPOINT) identifier       # savepoint
    | LOCK (TABLE | TABLES) tableLock (',' tableLock)*                                # lockTables
    | UNLOCK (TABLE | TABLES)                                                         # unlockTables
    ;

readingMode: READ ONLY | WITH CONSISTENT SNAPSHOT;

tableLock: objectName (READ LOCAL? | WRITE);

sessionStatement
    : USE databaseName                                                    # use
    | SYNC                                                                # sync
    | KILL (CONNECTION | QUERY)? count                                    # kill
    | SET scope? TRANSACTION characteristic (',' characteristic)*         # setTransaction
    | SET setItem (',' setItem)*                                          # setVariables
    ;

scope: GLOBAL | SESSION | LOCAL;

characteristic: ISOLATION LEVEL isolationLevel | READ (ONLY | WRITE);

isolationLevel: READ (COMMITTED | UNCOMMITTED) | REPEATABLE READ | SERIALIZABLE;

setItem
    : (NAMES | CHARSET | CHARACTER SET) (DEFAULT | charset=name) (COLLATE collationName=name)?
    | (scope? identifier | variable) ('=' | ':=') (word=(ON | ALL) | valueOrDefault)
    ;
