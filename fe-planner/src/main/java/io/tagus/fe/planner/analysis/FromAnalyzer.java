package io.tagus.fe.planner.analysis;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.parser.SqlParser;
import io.tagus.fe.parser.node.TableReference;
import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.emit.SharedRel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Analyzes a FROM clause: tables, views, common table expressions, derived tables, and joins of them. */
final class FromAnalyzer {
    private static final int DEEPEST_VIEWS = 32;

    private final Analysis analysis;
    private final Environment environment;

    FromAnalyzer(Analysis analysis, Environment environment) {
        this.analysis = analysis;
        this.environment = environment;
    }

    Relation analyze(SqlNode from) {
        if (from instanceof TableReference reference) {
            return table(reference);
        }
        if (from instanceof SqlJoin join) {
            return new JoinAnalyzer(analysis, environment, analyze(join.getLeft()), analyze(join.getRight()))
                    .analyze(join);
        }
        if (from.getKind() == SqlKind.AS) {
            List<SqlNode> operands = ((SqlCall) from).getOperandList();
            List<String> names = SqlIdentifier.simpleNames(operands.subList(1, operands.size()));
            return renamed(analyze(operands.get(0)), names.get(0), names.subList(1, names.size()));
        }
        return new QueryAnalyzer(analysis).analyze(from, environment);
    }

    static TagusException notUnique(String table) {
        return ErrorCode.INVALID.error("Not unique table/alias: '%s'", table);
    }

    private Relation table(TableReference reference) {
        String name = reference.name().name();
        Environment.CommonTable common =
                reference.isBareName() ? environment.commonTables().get(name) : null;
        if (common != null) {
            return renamed(commonTable(name, common), name, common.columnNames());
        }
        TableResolver.Resolved resolved = analysis.tables()
                .resolve(reference, environment.database(), !environment.views().isEmpty());
        return resolved instanceof TableResolver.Source source
                ? source(source).in(source.database(), name)
                : view((TableResolver.ViewText) resolved);
    }

    /** Each mention is expanded anew, unless chance decides the rows: all mentions must then see the same ones. */
    private Relation commonTable(String name, Environment.CommonTable common) {
        int drawsBefore = analysis.draws();
        Relation rows = new QueryAnalyzer(analysis).analyze(common.query(), common.environment());
        if (analysis.draws() == drawsBefore) {
            return rows;
        }
        boolean mentioned = analysis.isShared(common);
        int number = analysis.share(common);
        if (common.environment().outer() == null) {
            return new Relation(new SharedRel(rows.rel(), number), rows.fields());
        }
        if (mentioned) {
            throw ErrorCode.UNSUPPORTED.error(
                    "Reading '%s' twice is not supported: it calls a function such as RAND within a subquery."
                            + " Move it to the statement's own WITH",
                    name);
        }
        return rows;
    }

    private Relation source(TableResolver.Source source) {
        List<Field> fields = new ArrayList<>();
        for (TableResolver.Column column : source.columns()) {
            fields.add(new Field(
                    "",
                    "",
                    column.name(),
                    fields.size(),
                    column.hidden() ? Field.Visibility.HIDDEN : Field.Visibility.PLAIN,
                    new OutputColumn.Origin(source.database(), source.name(), column.name())));
        }
        return new Relation(source.rel().apply(analysis.cluster()), fields);
    }

    private Relation view(TableResolver.ViewText view) {
        String name = view.database() + "." + view.name();
        if (environment.views().contains(name)) {
            throw ErrorCode.INVALID.error(
                    "View '%s' reads itself: %s -> %s", name, String.join(" -> ", environment.views()), name);
        }
        if (environment.views().size() >= DEEPEST_VIEWS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("View '%s' is nested in more than %s views", name, DEEPEST_VIEWS);
        }
        Relation rows = new QueryAnalyzer(analysis)
                .analyze(new SqlParser().parseQuery(view.sql()), environment.inView(name, view.defaultDatabase()));
        List<Field> unused = new ArrayList<>(rows.fields());
        List<Field> fields = new ArrayList<>();
        for (String column : view.columnNames()) {
            String source =
                    view.sourceNames().isEmpty() ? null : view.sourceNames().get(fields.size());
            Field found = unused.stream()
                    .filter(field -> source == null || field.name().equalsIgnoreCase(source))
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.INVALID.error(
                            "View '%s' has the column '%s', which its query no longer gives. Create the view again",
                            name, column));
            unused.remove(found);
            fields.add(
                    Field.output(column, found.index(), new OutputColumn.Origin(view.database(), view.name(), column)));
        }
        return new Relation(rows.rel(), fields).in(view.database(), view.name());
    }

    /** @param columnNames empty to keep the names */
    private static Relation renamed(Relation rows, String table, List<String> columnNames) {
        if (columnNames.isEmpty()) {
            return rows.in("", table);
        }
        List<Field> shown = rows.fields().stream()
                .filter(field -> field.visibility() == Field.Visibility.PLAIN)
                .toList();
        if (columnNames.size() != shown.size()) {
            throw ErrorCode.INVALID.error(
                    "'%s' has %s columns, but %s names are given for them", table, shown.size(), columnNames.size());
        }
        List<Field> fields = IntStream.range(0, shown.size())
                .mapToObj(i -> Field.output(
                        columnNames.get(i), shown.get(i).index(), shown.get(i).origin()))
                .toList();
        return new Relation(rows.rel(), fields).in("", table);
    }
}
