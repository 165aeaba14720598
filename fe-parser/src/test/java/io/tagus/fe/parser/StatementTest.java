package io.tagus.fe.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.tagus.common.type.ColumnType;
import io.tagus.fe.parser.node.ObjectName;
import io.tagus.fe.parser.statement.ColumnDefinition;
import io.tagus.fe.parser.statement.ColumnDefinition.Default;
import io.tagus.fe.parser.statement.DistributionClause;
import io.tagus.fe.parser.statement.Explain;
import io.tagus.fe.parser.statement.PartitionClause;
import io.tagus.fe.parser.statement.SessionStatement;
import io.tagus.fe.parser.statement.Show;
import io.tagus.fe.parser.statement.TableStatement;
import io.tagus.fe.parser.statement.ViewStatement;
import io.tagus.fe.parser.statement.WriteStatement;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementTest {
    private static final ObjectName T = new ObjectName(null, "t");

    private final SqlParser parser = new SqlParser();

    @Test
    void readsATablesDefinition() {
        var create = (TableStatement.CreateTable) parser.parse("""
                CREATE TABLE IF NOT EXISTS t (
                  key INT(11) KEY NOT NULL DEFAULT -1 COMMENT "id",
                  at DATETIMEV2(3) DEFAULT CURRENT_TIMESTAMP(3) NULL,
                  note TEXT DEFAULT NULL,
                ) ENGINE=OLAP UNIQUE KEY (key) COMMENT 'c'
                PARTITION BY RANGE (key) (
                  PARTITION a VALUES LESS THAN ("0") ("replication_num": "1"),
                  PARTITION b VALUES [(0), (10)),
                  FROM (10) TO (50) INTERVAL 20,
                  PARTITION c VALUES LESS THAN (MAXVALUE))
                DISTRIBUTED BY HASH (key) BUCKETS 4 PROPERTIES ('x' = 'y')""");

        assertThat(create.columns())
                .containsExactly(
                        new ColumnDefinition("key", ColumnType.INT, true, false, new Default.Constant("-1"), "id"),
                        new ColumnDefinition(
                                "at", ColumnType.datetime(3), false, true, new Default.CurrentTimestamp(3), ""),
                        new ColumnDefinition("note", ColumnType.STRING, false, true, new Default.Constant(null), ""));
        assertThat(create.keys()).isEqualTo(new TableStatement.Keys(TableStatement.Keys.Model.UNIQUE, List.of("key")));
        assertThat(create.partitioning().items())
                .containsExactly(
                        new PartitionClause.Named(
                                "a", new PartitionClause.LessThan(List.of("0")), Map.of("replication_num", "1")),
                        new PartitionClause.Named(
                                "b", new PartitionClause.Between(List.of("0"), List.of("10")), Map.of()),
                        new PartitionClause.Series("10", "50", 20, null),
                        new PartitionClause.Named("c", new PartitionClause.LessThan(null), Map.of()));
        assertThat(create.distribution()).isEqualTo(new DistributionClause(List.of("key"), 4));
        assertThat(create.properties()).containsExactly(entry("x", "y"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            alter system add backend "h1:9050, h2:9050", 'h3:1' properties("tag.location": "zoneA"); => AddBackends[backends=[h1:9050, h2:9050, h3:1], properties={tag.location=zoneA}]
            alter system modify backend "7" set ("tag.location": "zoneB") => ModifyBackends[backends=[7], properties={tag.location=zoneB}]
            ALTER SYSTEM DROPP BACKEND "7" => DropBackends[backends=[7], force=true]
            ADMIN SET FRONTEND CONFIG ("a" = "1") => SetConfig[settings={a=1}, everywhere=false]
            alter database d set ("a" = "b: 3") => SetDatabaseProperties[name=d, properties={a=b: 3}, cascade=false]
            CREATE SCHEMA IF NOT EXISTS d DEFAULT CHARACTER SET utf8mb4 => CreateDatabase[name=d, ifNotExists=true, properties={}, collated=false]
            ALTER TABLE t ADD PARTITION p VALUES IN (("a", NULL)) ("k" = "v") => AlterTable[name=t, actions=[AddPartition[partition=Named[name=p, bound=In[tuples=[[a, null]]], properties={k=v}], ifNotExists=false, distribution=null, temporary=false]]]
            ALTER TABLE t MODIFY PARTITION (*) SET ("k" = "v"), RENAME u => AlterTable[name=t, actions=[ModifyPartitions[names=[], properties={k=v}], Rename[newName=u]]]
            TRUNCATE TABLE d.t PARTITION (p) => TruncateTable[name=d.t, partitions=[p]]
            CREATE USER 'u'@'10.%' IDENTIFIED BY 'pw' DEFAULT ROLE 'r' => CreateUser[account='u'@'10.%', ifNotExists=false, password=***, roles=[r]]
            DROP USER IF EXISTS u@localhost => DropUser[account='u'@'localhost', ifExists=true]
            SET PASSWORD = 'pw' => SetPassword[account=null, password=***]
            SET PROPERTY FOR 'u' 'k' = 'a, b' => SetProperty[user=u, properties={k=a, b}]
            GRANT select_priv, ALL ON internal.d.* TO ROLE 'r' => GrantPrivileges[privileges=[SELECT_PRIV, ALL], on=Target[database=d, table=null], grantee=Grantee[account=null, role=r]]
            REVOKE ADMIN_PRIV ON *.*.* FROM u => RevokePrivileges[privileges=[ADMIN_PRIV], on=Target[database=null, table=null], grantee=Grantee[account='u'@'%', role=null]]
            GRANT 'a', b TO u => GrantRoles[roles=[a, b], account='u'@'%']
            CREATE STREAM s ON TABLE d.t COMMENT 'c' => CreateStream[name=s, ifNotExists=false, table=d.t, comment=c, properties={}]
            REFRESH MATERIALIZED VIEW v INCREMENTAL FALLBACK SYNC => RefreshMaterializedView[name=v, method=INCREMENTAL_FALLBACK, partitions=[], sync=true]
            BEGIN WITH LABEL l => Begin[label=l]
            START TRANSACTION => Begin[label=null]
            KILL QUERY 12 => Kill[connectionId=12, queryOnly=true]
            USE `a b` => Use[database=a b]
            """)
    void builds(String text, String record) {
        assertThat(parser.parse(text)).hasToString(record);
    }

    @Test
    void keepsAViewsText() {
        var view = (ViewStatement.CreateMaterializedView)
                parser.parse(
                        "CREATE MATERIALIZED VIEW v (a) BUILD DEFERRED REFRESH INCREMENTAL ON MANUAL AS select  '😀' /* c */ from t;");

        assertThat(view.sql()).isEqualTo("select  '😀' /* c */ from t");
        assertThat(view.deferred()).isTrue();
        assertThat(view.method()).isEqualTo(ViewStatement.RefreshMethod.INCREMENTAL);
    }

    @Test
    void readsRowsOfLiteralsAndOfExpressionsAlike() {
        var insert = (WriteStatement.Insert)
                parser.parse(
                        "INSERT INTO t PARTITION (p) WITH LABEL l (a, value) VALUES (-1, 'x'), (1 + 2, DEFAULT), (NULL, -?), (), (-'a', (2))");

        assertThat(insert.rows().stream().map(Trees::of))
                .containsExactly("-1 'x'", "+(1 2) DEFAULT()", "null -(?0)", "", "-('a') 2");
        assertThat(insert.columns()).containsExactly("a", "value");
        assertThat(insert.partitions()).containsExactly("p");
        assertThat(insert.label()).isEqualTo("l");
    }

    @Test
    void readsAnInsertOfAQuery() {
        var insert = (WriteStatement.Insert) parser.parse("INSERT OVERWRITE TABLE t (SELECT values, (1) b FROM u)");

        assertThat(insert.overwrite()).isTrue();
        assertThat(Trees.of(insert.query())).isEqualTo("SELECT(values AS(1 b) FROM u)");
    }

    @Test
    void readsUpdateAndDelete() {
        var update = (WriteStatement.Update) parser.parse("UPDATE t x SET x.a = b FROM u WHERE p");
        var delete = (WriteStatement.Delete) parser.parse("DELETE FROM t PARTITIONS (p, q) USING u WHERE p");

        assertThat(update.alias()).isEqualTo("x");
        assertThat(update.assignments())
                .extracting(WriteStatement.Assignment::column)
                .containsExactly("a");
        assertThat(Trees.of(Arrays.asList(update.from(), update.where(), delete.using())))
                .isEqualTo("u p u");
        assertThat(delete.partitions()).containsExactly("p", "q");
    }

    @Test
    void readsALoad() {
        var load = (WriteStatement.LoadData) parser.parse("""
                LOAD DATA LOCAL INFILE 'f' INTO TABLE t COLUMNS TERMINATED BY '\\x01' OPTIONALLY ENCLOSED BY '"'
                LINES TERMINATED BY '\\r\\n' IGNORE 1 LINES (a, @B) SET (c = @b + @other)""");

        assertThat(List.of(load.columnSeparator(), load.enclose(), load.lineDelimiter()))
                .containsExactly("\1", "\"", "\r\n");
        assertThat(load.skipLines()).isEqualTo(1);
        assertThat(load.fields()).containsExactly("a", "@b");
        assertThat(Trees.of(load.assignments().get(0).value())).isEqualTo("+(@b USER:other)");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            SET a = ON, b = off, c = DEFAULT, d = NULL => SESSION:a='ON' SESSION:b='off' SESSION:c=_ SESSION:d=null
            SET GLOBAL a = 1, b = 2, @@c = 3, @d := @@e => GLOBAL:a=1 GLOBAL:b=2 SESSION:c=3 USER:d=SESSION:e
            SET CHARACTER SET utf8 => SESSION:character_set_client='utf8' SESSION:character_set_results='utf8'
            SET SESSION TRANSACTION ISOLATION LEVEL read committed, READ ONLY => SESSION:transaction_isolation='READ-COMMITTED' SESSION:transaction_read_only=1
            """)
    void turnsEveryFormOfSetIntoAssignments(String text, String assignments) {
        assertThat(((SessionStatement.SetVariables) parser.parse(text))
                        .assignments().stream().map(item -> Trees.of(item.variable()) + "=" + Trees.of(item.value())))
                .containsExactly(assignments.split(" "));
    }

    @Test
    void reachesEveryKindOfShow() {
        String subjects = """
                ALTER TABLE COLUMN,
                BACKENDS, BACKUP FROM d, CATALOGS, CATALOG BACKUP, CATALOG RECYCLE BIN,
                CHARACTER SET, COLLATION, FIELDS FROM t, CREATE DATABASE d,
                CREATE MATERIALIZED VIEW t, CREATE STREAM t, CREATE TABLE t, CREATE VIEW t, SCHEMAS,
                DYNAMIC PARTITION TABLES, STORAGE ENGINES, ERRORS,
                EVENTS, FRONTEND CONFIG, FRONTENDS, BUILTIN FUNCTIONS, GLOBAL STATUS, GLOBAL VARIABLES, GRANTS FOR CURRENT_USER(), KEYS IN t,
                PARTITIONS FROM t, TEMPORARY PARTITIONS FROM t, PLUGINS, PRIVILEGES, PROC '/', FULL PROCESSLIST, PROPERTY FOR 'u',
                REPLICA DISTRIBUTION FROM t,
                REPLICA STATUS FROM t PARTITION (p), REPOSITORIES, RESOURCES, RESTORE, ROLES, FUNCTION STATUS, SNAPSHOT ON r,
                STATUS, STREAMS, TABLES, TABLET 1,
                TABLETS FROM t, TABLE STATUS, TRIGGERS, SESSION VARIABLES, VIEWS, WARNINGS""";

        assertThat(Arrays.stream(subjects.split(",\\s+"))
                        .map(subject -> ((Show) parser.parse("SHOW " + subject)).kind()))
                .containsExactlyElementsOf(EnumSet.complementOf(EnumSet.of(Show.Kind.DESCRIBE)));
    }

    @Test
    void readsTheClausesOfShow() {
        Show show = (Show) parser.parse("SHOW FULL COLUMNS FROM t FROM d LIKE 'a%' WHERE p ORDER BY q DESC LIMIT 3");

        assertThat(show.object()).isEqualTo(new ObjectName("d", "t"));
        assertThat(show.full()).isTrue();
        assertThat(show.filter().like()).isEqualTo("a%");
        assertThat(Trees.of(Arrays.asList(
                        show.filter().where(),
                        show.filter().orderBy().get(0),
                        show.filter().limit())))
                .isEqualTo("p DESC(q) 3");
        assertThat(((Show) parser.parse("DESC t")).object()).isEqualTo(T);
        assertThat(((Explain) parser.parse("EXPLAIN VERBOSE SELECT 1")).verbose())
                .isTrue();
    }
}
