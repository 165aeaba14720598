parser grammar Definitions;

databaseStatement
    : CREATE database ifNotExists? databaseName (DEFAULT? characterSet)? properties?  # createDatabase
    | ALTER database databaseName SET PROPERTIES? propertyList CASCADE?               # setDatabaseProperties
    | ALTER database databaseName RENAME TO? identifier                               # renameDatabase
    | DROP database ifExists? databaseName FORCE?                                     # dropDatabase
    ;

database: DATABASE | SCHEMA;

tableStatement
    : CREATE TEMPORARY? TABLE ifNotExists? objectName '(' columnDefinition (',' columnDefinition)* ','? ')'
      (ENGINE '='? engine=identifier)? ((DUPLICATE | UNIQUE | AGGREGATE) KEY keys=identifiers)?
      (CLUSTER BY identifiers)? comment? partitioning? distribution? properties?      # createTable
    | CREATE TABLE ifNotExists? objectName LIKE objectName                            # createTableLike
    | ALTER COLOCATE GROUP objectName SET propertyList                                # alterColocateGroup
    | ALTER TABLE objectName alterAction (',' alterAction)*                           # alterTable
    | BUILD INDEX identifier? ON objectName partitionNames?                           # buildIndex
    | TRUNCATE TABLE? objectName partitionNames? FORCE?                               # truncateTable
    | DROP TABLE ifExists? objectName FORCE?                                          # dropTable
    ;

columnDefinition: identifier dataType KEY? aggregation=(REPLACE | WORD)? columnOption*;

columnOption: NOT? NULL | DEFAULT columnDefault | AUTO_INCREMENT ('(' INTEGER ')')? | comment;

columnDefault: constant | CURRENT_DATE ('(' ')')? | (CURRENT_TIMESTAMP | identifier) ('(' INTEGER? ')')?;

constant: NULL | TRUE | FALSE | STRING | sign=('-' | '+')? number=(INTEGER | DECIMAL | FLOAT);

partitioning: PARTITION BY (RANGE | LIST) identifiers '(' (partitionItem (',' partitionItem)* ','?)? ')';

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
    | ADD COLUMN columnDefinition columnPlace?                                                # addColumn
    | ADD COLUMN '(' columnDefinition (',' columnDefinition)* ')'                             # addColumns
    | DROP COLUMN identifier                                                                  # dropColumn
    | MODIFY COLUMN columnDefinition columnPlace?                                             # modifyColumn
    | RENAME COLUMN identifier TO? identifier                                                 # renameColumn
    | ORDER BY identifiers                                                                    # orderColumns
    | MODIFY DISTRIBUTION distribution                                                        # modifyDistribution
    | MODIFY PARTITION (identifier | identifiers | '(' '*' ')') SET propertyList              # modifyPartitions
    | MODIFY comment                                                                          # modifyComment
    | SET PROPERTIES? propertyList                                                            # setTableProperties
    | RENAME PARTITION identifier TO? identifier                                              # renamePartition
    | RENAME (TO | AS)? identifier                                                            # renameTable
    ;

columnPlace: FIRST | AFTER identifier;

viewStatement
    : CREATE (OR REPLACE)? VIEW ifNotExists? objectName viewColumns? comment? AS query        # createView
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
