/**
 * Queries and expressions are Calcite trees. This package has the few nodes that Calcite lacks; the conventions follow.
 *
 * <h2>Queries</h2>
 *
 * <ul>
 *   <li>A {@code SqlSelect} holds its own ORDER BY, OFFSET and LIMIT. {@code SqlOrderBy} wraps only a set operation or
 *       a parenthesized query that is ordered or limited already. {@code SqlWith} is outermost.
 *   <li>A select item is a column, a star, or {@code expr AS label}. With no alias, the label is the item's source
 *       text, at position {@code SqlParserPos.ZERO}.
 *   <li>A FROM item is a {@link io.tagus.fe.parser.node.TableReference}, a query or a {@code SqlJoin}, under AS if it
 *       has an alias. With no FROM, or FROM DUAL, it is null. An inner join with no condition is CROSS. Semi and anti
 *       joins become [NOT] EXISTS in WHERE.
 *   <li>GROUP BY holds expressions, or calls of ROLLUP, CUBE and GROUPING_SETS, whose tuples are ROW calls; the empty
 *       tuple is an empty list. {@code WITH ROLLUP} is ROLLUP.
 * </ul>
 *
 * <h2>Expressions</h2>
 *
 * <ul>
 *   <li>{@code SqlStdOperatorTable} has AND, OR, NOT, the comparisons ({@code <=>} is IS_NOT_DISTINCT_FROM), PLUS,
 *       MINUS, MULTIPLY, DIVIDE, UNARY_MINUS, the IS tests, [NOT] BETWEEN, [NOT] IN, [NOT] LIKE, EXISTS, SOME and ALL,
 *       CASE (always searched, always with ELSE), CAST, ROW, OVER, DESC, NULLS_FIRST and NULLS_LAST. Chains of AND and
 *       OR are balanced binary trees. A subquery is the bare query.
 *   <li>CAST's type is a {@link io.tagus.fe.parser.node.CastType}. {@code DATE '...'} and {@code TIMESTAMP '...'} are
 *       casts of text. Hex literals are text, but numbers when {@code 0x..} is an operand of arithmetic.
 *   <li>Every other call is a {@code SqlUnresolvedFunction} with an upper-case name; DISTINCT is its quantifier, and
 *       the argument of {@code COUNT(*)} is a star. Operators are MOD, DIV, XOR, REGEXP, BITAND, BITOR, BITXOR, BITNOT,
 *       BIT_SHIFT_LEFT and BIT_SHIFT_RIGHT.
 *   <li>No interval is a node. {@code d + INTERVAL n DAY}, DATE_ADD, ADDDATE and TIMESTAMPADD are {@code DAYS_ADD(d,
 *       n)}; likewise {@code DAYS_SUB}. {@code TIMESTAMPDIFF(DAY, a, b)} is {@code DAYS_DIFF(b, a)}, and {@code
 *       EXTRACT(DAY FROM d)} is {@code DAY(d)}. The units are YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND,
 *       MILLISECOND and MICROSECOND.
 *   <li>{@code SUBSTRING(s FROM a FOR b)} is {@code SUBSTRING(s, a, b)}; {@code POSITION(a IN s)} is {@code LOCATE(a,
 *       s)}; {@code TRIM([BOTH|LEADING|TRAILING] x FROM s)} is TRIM, LTRIM or {@code RTRIM(s, x)}. A SEPARATOR is the
 *       second argument of GROUP_CONCAT, and an aggregate's ORDER BY is {@code WITHIN_GROUP(call, list)}.
 *   <li>Subscripts are ELEMENT_AT and ARRAY_SLICE, and literals in brackets and braces are ARRAY, MAP and STRUCT. A JSON
 *       arrow is JSON_EXTRACT, under JSON_UNQUOTE if it is the long one. A lambda is a {@code SqlLambda}.
 *   <li>{@code @x} and {@code @@x} are a {@link io.tagus.fe.parser.node.Variable}. An unbound {@code ?} is a {@code
 *       SqlDynamicParam}, numbered from 0 in the order of the text.
 * </ul>
 */
package io.tagus.fe.parser.node;
