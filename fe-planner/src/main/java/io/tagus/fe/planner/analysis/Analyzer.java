package io.tagus.fe.planner.analysis;

import io.tagus.fe.planner.context.OutputColumn;
import io.tagus.fe.planner.context.SessionFacts;
import io.tagus.fe.planner.function.FunctionTable;
import io.tagus.fe.planner.types.Types;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlNode;

/** Turns a parsed query into relational algebra. It is thread-safe, and never changes the query that it is given. */
public final class Analyzer {
    private final FunctionTable functions = new FunctionTable();

    public AnalyzedQuery analyze(SqlNode query, SessionFacts session, TableResolver tables) {
        Analysis analysis = new Analysis(functions, session, tables);
        Relation result = new QueryAnalyzer(analysis).analyze(query, Environment.of(session.database()));
        List<OutputColumn> columns = result.fields().stream()
                .map(field -> {
                    RelDataType type = result.typeOf(field);
                    return new OutputColumn(field.name(), Types.toColumn(type), type.isNullable(), field.origin());
                })
                .toList();
        return new AnalyzedQuery(result.rel(), columns, analysis.volatileCalls());
    }
}
