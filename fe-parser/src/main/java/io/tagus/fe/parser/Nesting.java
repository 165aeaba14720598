package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;

/** Bounds how deep a statement nests, so that neither the parser nor what walks its trees runs out of stack. */
final class Nesting {
    static final int MAX_PARENTHESES = 128;

    /** Of operators, calls, joins and subqueries inside one another. */
    static final int MAX_LEVELS = 400;

    /** Of grammar rules: a subquery takes up to 16. */
    private static final int MAX_RULES = 16 * MAX_PARENTHESES + 64;

    private final int mostLevels;
    private int levels;

    Nesting(int mostLevels) {
        this.mostLevels = mostLevels;
    }

    /** Builds something that puts its parts that many levels down. */
    <T> T within(int more, Supplier<T> builder) {
        levels += more;
        if (levels > mostLevels) {
            throw tooDeep(mostLevels);
        }
        T built = builder.get();
        levels -= more;
        return built;
    }

    static void checkParentheses(int depth) {
        if (depth > MAX_PARENTHESES) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "The statement is nested too deeply: over %s levels of parentheses. Flatten it.", MAX_PARENTHESES);
        }
    }

    static void checkRules(int depth) {
        if (depth > MAX_RULES) {
            throw tooDeep(MAX_LEVELS);
        }
    }

    /** Rules with operators have the largest stack frames, and a level of parentheses takes a few of them. */
    static void checkRecursion(int depth) {
        if (depth > 2 * MAX_LEVELS) {
            throw tooDeep(MAX_LEVELS);
        }
    }

    /** Joins the operands of an associative operator into a tree whose depth is the logarithm of their number. */
    static SqlNode balanced(SqlOperator operator, List<SqlNode> operands) {
        if (operands.size() == 1) {
            return operands.get(0);
        }
        int half = (operands.size() + 1) / 2;
        SqlNode left = balanced(operator, operands.subList(0, half));
        SqlNode right = balanced(operator, operands.subList(half, operands.size()));
        return operator.createCall(left.getParserPosition(), left, right);
    }

    private static TagusException tooDeep(int limit) {
        return ErrorCode.LIMIT_EXCEEDED.error(
                "The statement is nested too deeply: the limit is %s levels of operators, joins and subqueries. Split it.",
                limit);
    }
}
