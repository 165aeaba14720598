parser grammar Definitions;

databaseStatement
    : CREATE database ifNotExists? databaseName (DEFAULT? characterSet)?
      (DEFAULT? collation)? (DEFAULT? ENCRYPTION '='? STRING)? properties?            # createDatabase
    | ALTER database databaseName SET PROPERTIES? propertyList CASCADE?               # setDatabaseProperties
    | ALTER database databaseName RENAME TO? identifier                               # renameDatabase
    | DROP database ifExists? databaseName FORCE?                                     # dropDatabase
    | RECOVER database databaseName recovery                                          # recoverDatabase
    | RECOVER TABLE objectName recovery                                               # recoverTable
    | RECOVER PARTITION identifier recovery FROM objectName                           # recoverPartition
    | DROP CATALOG RECYCLE BIN WHERE name '=' INTEGER                                 # eraseDropped
    ;

database: DATABASE | SCHEMA;
recovery: INTEGER? (AS identifier)?;

tableStatement
    : CREATE TEMPORARY? TABLE ifNotExists? objectName '(' tableElement (',' tableElement)* ','? ')'
      tableClauses                                                                    # createTable
    | CREATE TABLE ifNotExists? objectName LIKE objectName                            # createTableLike
    | CREATE TABLE ifNotExists? objectName names=identifiers? tableClauses AS? query  # createTableAs
    | ALTER COLOCATE GROUP objectName SET propertyList                                # alterColocateGroup
    | ALTER TABLE objectName alterAction (',' alterAction)*                           # alterTable
    | BUILD INDEX identifier? ON objectName partitionNames?                           # buildIndex
    | TRUNCATE TABLE? objectName partitionNames? FORCE?                               # truncateTable
    | RENAME (TABLE | TABLES) renaming (',' renaming)*                                # renameTables
    | DROP (TABLE | TABLES) ifExists? objectName (',' objectName)* FORCE?             # dropTable
    ;

renaming: objectName TO objectName;

tableClauses
    : tableOption* (model=(DUPLICATE | UNIQUE | AGGREGATE) KEY keys=identifiers (CLUSTER BY identifiers)? comment?)?
      partitioning? distribution? properties?
    ;
tableOption
    : ENGINE '='? engine=identifier
    | DEFAULT? (characterSet | collation)
    | AUTO_INCREMENT '='? first=INTEGER
    | comment
    | hint=WORD '=' (identifier | INTEGER | DEFAULT)
    ;
collation: COLLATE '='? name;
tableElement
    : (CONSTRAINT identifier?)? PRIMARY KEY indexColumns indexOption*                         # primaryKey
    | (CONSTRAINT identifier?)? UNIQUE (KEY | INDEX)? identifier? indexColumns indexOption*   # uniqueIndex
    | FULLTEXT? (KEY | INDEX) identifier? indexColumns indexOption*                           # plainIndex
    | (CONSTRAINT identifier?)? FOREIGN KEY identifier? identifiers REFERENCES objectName identifiers
      (ON (DELETE | UPDATE) (RESTRICT | CASCADE | SET (NULL | DEFAULT) | NO ACTION))*         # foreignKey
    | columnDefinition                                                                        # columnElement
    ;
indexColumns: '(' indexColumn (',' indexColumn)* ')';
indexColumn: identifier ('(' length=INTEGER ')')? (ASC | DESC)?;
indexOption: USING identifier | properties | comment;

columnDefinition: identifier dataType (SIGNED | UNSIGNED)? KEY? aggregation=(REPLACE | WORD)? columnOption*;
columnOption
    : NOT? NULL
    | (GENERATED ALWAYS)? AS '(' expression ')' (STORED | VIRTUAL)?
    | DEFAULT columnDefault
    | AUTO_INCREMENT ('(' INTEGER ')')?
    | ON UPDATE columnDefault
    | PRIMARY KEY
    | UNIQUE KEY?
    | characterSet
    | collation
    | comment
    ;

columnDefault: constant | CURRENT_DATE ('(' ')')? | (CURRENT_TIMESTAMP | identifier) ('(' INTEGER? ')')?;

constant: NULL | TRUE | FALSE | STRING | sign=('-' | '+')? number=(INTEGER | DECIMAL | FLOAT);

partitioning
    : AUTO? PARTITION BY (RANGE | LIST) (identifiers | '(' truncation ')' | truncation)
      '(' (partitionItem (',' partitionItem)* ','?)? ')'
    ;
truncation: function=identifier '(' (column=identifier ',' STRING | STRING ',' column=identifier) ')';

partitionItem
    : PARTITION identifier bound? (PROPERTIES? propertyList)?
    | FROM '(' constant ')' TO '(' constant ')' INTERVAL INTEGER unit=identifier?
    ;

bound
    : VALUES LESS THAN (MAXVALUE | tuple)                                 # lessThanBound
    | VALUES '[' tuple ',' tuple ')'                                      # betweenBound
    | VALUES IN '(' (tuple (',' tuple)* | constant (',' constant)*) ')'   # inBound
    ;

tuple: '(' tupleValue (',' tupleValue)* ')';

tupleValue: MAXVALUE | constant;

distribution: DISTRIBUTED BY (HASH identifiers | RANDOM) (BUCKETS (INTEGER | AUTO))?;

alterAction
    : ADD TEMPORARY? PARTITION ifNotExists? identifier bound? propertyList? distribution?
      properties?                                                                             # addPartition
    | DROP TEMPORARY? PARTITION ifExists? identifier FORCE?                                   # dropPartition
    | REPLACE partitionNames WITH TEMPORARY partitionNames FORCE? properties?                 # replacePartitions
    | REPLACE WITH TABLE identifier properties? FORCE?                                        # replaceTable
    // Without the word COLUMN, these would be taken for a column's name.
    | (ADD | DROP) (CONSTRAINT | FOREIGN | FULLTEXT | INDEX | KEY | PARTITIONS | PRIMARY | ROLLUP | UNIQUE)
      ~';'*                                                                                   # unsupportedAction
    | ADD COLUMN? columnDefinition columnPlace? inRollup?                                     # addColumn
    | ADD COLUMN? '(' columnDefinition (',' columnDefinition)* ')' inRollup?                  # addColumns
    | DROP COLUMN? identifier inRollup?                                                       # dropColumn
    | MODIFY COLUMN identifier comment                                                        # modifyColumnComment
    | MODIFY COLUMN? columnDefinition columnPlace? inRollup?                                  # modifyColumn
    | CHANGE COLUMN? identifier columnDefinition columnPlace?                                 # changeColumn
    | RENAME COLUMN identifier TO? identifier                                                 # renameColumn
    | ORDER BY identifiers inRollup?                                                          # orderColumns
    | MODIFY DISTRIBUTION distribution                                                        # modifyDistribution
    | MODIFY PARTITION (identifier | identifiers | '(' '*' ')') SET propertyList              # modifyPartitions
    | MODIFY? comment                                                                         # modifyComment
    | SET PROPERTIES? propertyList                                                            # setTableProperties
    | (DISABLE | ENABLE) KEYS                                                                 # switchKeys
    | RENAME PARTITION identifier TO? identifier                                              # renamePartition
    | RENAME (TO | AS)? identifier                                                            # renameTable
    ;

columnPlace: FIRST | AFTER identifier;

// Parsed only to be refused by name.
inRollup: (TO | IN | FROM) identifier;

viewStatement
    : CREATE (OR REPLACE)? (ALGORITHM '=' identifier)? (DEFINER '=' accountOrSelf)? (SQL SECURITY DEFINER)?
      VIEW ifNotExists? objectName viewColumns? comment? AS query                             # createView
    | ALTER VIEW objectName viewColumns? AS query                                             # alterView
    | DROP VIEW ifExists? objectName                                                          # dropView
    | CREATE STREAM ifNotExists? objectName ON TABLE objectName comment? properties?          # createStream
    | ALTER STREAM objectName (SET | MODIFY) comment                                          # alterStream
    | DROP STREAM ifExists? objectName FORCE?                                                 # dropStream
    | CREATE MATERIALIZED VIEW ifNotExists? objectName viewColumns? (BUILD (IMMEDIATE | DEFERRED))?
      (REFRESH refreshMethod? refreshTrigger?)? (DUPLICATE? KEY keys=identifiers)? comment?
      (PARTITION BY viewPartitioning)? distribution? properties? AS? query                    # createMaterializedView
    | ALTER MATERIALIZED VIEW objectName SET propertyList                                     # alterMaterializedView
    | ALTER MATERIALIZED VIEW objectName REFRESH (refreshMethod refreshTrigger? | refreshTrigger) # alterRefresh
    | REFRESH MATERIALIZED VIEW objectName
      (refreshMethod | (PARTITION | PARTITIONS) identifiers) SYNC?                            # refreshMaterializedView
    | REFRESH MATERIALIZED VIEW objectName INCREMENTAL WITH DRY RUN
      (LIMIT rows=INTEGER (OFFSET offset=INTEGER)?)?                                          # dryRunRefresh
    | EXPLAIN VERBOSE? REFRESH MATERIALIZED VIEW objectName
      (INCREMENTAL (WITH ALL STREAMS)? | COMPLETE)                                            # explainRefresh
    | (PAUSE | RESUME) MATERIALIZED VIEW JOB ON objectName                                    # pauseViewJob
    | CANCEL MATERIALIZED VIEW TASK INTEGER ON objectName                                     # cancelViewTask
    | DROP MATERIALIZED VIEW ifExists? objectName                                             # dropMaterializedView
    ;

viewColumns: '(' viewColumn (',' viewColumn)* ')';

viewColumn: identifier comment?;

refreshMethod: AUTO | COMPLETE | (INCREMENTAL | PARTITIONS) FALLBACK?;

refreshTrigger: ON (MANUAL | COMMIT | SCHEDULE EVERY INTEGER unit=identifier (STARTS STRING)?);

viewPartitioning
    : '(' viewPartitioning ')'
    | column=identifier
    | function=identifier '(' (column=identifier ',' STRING | STRING ',' column=identifier) ')'
    ;

ifExists: IF EXISTS;

ifNotExists: IF NOT EXISTS;

comment: COMMENT '='? STRING;

properties: PROPERTIES propertyList;

propertyList: '(' (property (',' property)* ','?)? ')';

property: key=name ('=' | ':') (constant | identifier);
