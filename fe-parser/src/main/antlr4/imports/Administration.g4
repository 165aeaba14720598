parser grammar Administration;

accountStatement
    : CREATE USER ifNotExists? account (IDENTIFIED BY STRING)? (DEFAULT ROLE name (',' name)*)?   # createUser
    | ALTER USER ifExists? account IDENTIFIED BY STRING                                           # alterUser
    | DROP USER ifExists? account                                                                 # dropUser
    | SET PASSWORD (FOR accountOrSelf)? '=' (PASSWORD '(' STRING ')' | STRING)                    # setPassword
    | SET PROPERTY (FOR name)? property (',' property)*                                           # setProperty
    | CREATE ROLE ifNotExists? name comment?                                                      # createRole
    | DROP ROLE ifExists? name                                                                    # dropRole
    | GRANT privileges ON grantTarget TO grantee                                                  # grantPrivileges
    | REVOKE privileges ON grantTarget FROM grantee                                               # revokePrivileges
    | GRANT name (',' name)* TO account                                                           # grantRoles
    | REVOKE name (',' name)* FROM account                                                        # revokeRoles
    ;

account: user=name (USER_VARIABLE | '@' host=name)?;

accountOrSelf: CURRENT_USER ('(' ')')? | account;

privileges: privilege (',' privilege)*;

privilege: ALL PRIVILEGES? | SELECT | INSERT | UPDATE | DELETE | CREATE | DROP | identifier;

grantTarget: namePattern ('.' namePattern ('.' namePattern)?)?;

namePattern: '*' | identifier;

grantee: ROLE name | account;

clusterStatement
    : EXPLAIN? backendChange                                                  # changeBackends
    | EXPLAIN ALLOCATION FOR (TABLET INTEGER | TABLE objectName)              # explainAllocation
    | ADMIN SET (FRONTEND | ALL FRONTENDS) CONFIG propertyList                # setConfig
    | ADMIN CANCEL? REPAIR TABLE objectName partitionNames?                   # repairTable
    | ADMIN SET REPLICA STATUS properties                                     # setReplicaStatus
    ;

backendChange
    : ALTER SYSTEM ADD BACKEND backends properties?                           # addBackends
    | ALTER SYSTEM MODIFY BACKEND backends SET propertyList                   # modifyBackends
    | ALTER SYSTEM (DROP | DROPP) BACKEND backends                            # dropBackends
    | (ALTER SYSTEM | CANCEL) DECOMMISSION BACKEND backends                   # decommissionBackends
    ;

backends: STRING (',' STRING)*;

snapshotStatement
    : CREATE (READ ONLY)? REPOSITORY repository=identifier WITH kind=identifier
      ON LOCATION STRING properties?                                          # createRepository
    | DROP REPOSITORY identifier                                              # dropRepository
    | BACKUP SNAPSHOT objectName TO identifier snapshotTables? properties?    # backup
    | RESTORE SNAPSHOT objectName FROM identifier snapshotTables? properties? # restore
    | DROP SNAPSHOT snapshot=identifier ON repository=identifier              # dropSnapshot
    | CANCEL (BACKUP | RESTORE) ((FROM | IN) databaseName)?                   # cancelSnapshotJob
    | (BACKUP CATALOG | RESTORE CATALOG | DROP CATALOG BACKUP) name           # catalogBackup
    ;

snapshotTables: (ON | EXCLUDE) '(' snapshotTable (',' snapshotTable)* ')';

snapshotTable: table=identifier partitionNames? (AS newName=identifier)?;

resourceStatement
    : CREATE RESOURCE ifNotExists? name properties                            # createResource
    | ALTER RESOURCE name properties                                          # alterResource
    | DROP RESOURCE ifExists? name                                            # dropResource
    ;

show: ADMIN? SHOW (FULL | ALL)? subject (LIKE pattern=primary)? where? orderBy? limit?;

subject
    : words=serverSubject                                                     # ofServer
    | words=databaseSubject ((FROM | IN) databaseName)?                       # ofDatabase
    | words=tableSubject (FROM | IN) objectName ((FROM | IN) databaseName)?   # ofTable
    | words=tabletSubject FROM objectName partitionNames?                     # ofTablets
    | CREATE (TABLE | MATERIALIZED? VIEW | STREAM) objectName                 # ofDefinition
    | CREATE database ifNotExists? databaseName                               # ofDatabaseDefinition
    | scope? (VARIABLES | STATUS)                                             # ofScope
    | TABLET INTEGER                                                          # ofTablet
    | SNAPSHOT ON identifier                                                  # ofSnapshots
    | PROC STRING                                                             # ofProc
    | GRANTS (FOR accountOrSelf)?                                             # ofGrants
    | PROPERTY (FOR name)?                                                    # ofProperty
    ;

serverSubject
    : BACKENDS | CATALOGS | CHARSET | CHARACTER SET | COLLATION | DATABASES | SCHEMAS | STORAGE? ENGINES | ERRORS
    | FRONTEND CONFIG | (FUNCTION | PROCEDURE) STATUS | PLUGINS | PRIVILEGES | PROCESSLIST | REPOSITORIES
    | FRONTENDS | RESOURCES | ROLES | WARNINGS | CATALOG (RECYCLE BIN | BACKUP)
    ;

databaseSubject
    : ALTER TABLE COLUMN | BACKUP | DYNAMIC PARTITION TABLES | EVENTS | BUILTIN? FUNCTIONS | RESTORE | STREAMS
    | TABLES | TABLE STATUS | TRIGGERS | VIEWS
    ;

tableSubject: COLUMNS | FIELDS | INDEX | INDEXES | KEYS | TEMPORARY? PARTITIONS;

tabletSubject: TABLETS | REPLICA (STATUS | DISTRIBUTION);

describe: (DESCRIBE | DESC | EXPLAIN) objectName name?;
