package io.tagus.fe.parser;

import io.tagus.common.ErrorCode;
import io.tagus.common.type.ColumnType;
import io.tagus.fe.parser.grammar.TagusSqlLexer;
import io.tagus.fe.parser.grammar.TagusSqlParser.ConstantContext;
import io.tagus.fe.parser.grammar.TagusSqlParser.LiteralContext;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Reads strings and numbers. */
final class Literals {
    /** Reading digits takes quadratic time, and no type holds this many. */
    private static final int MOST_DIGITS = 1_100;

    private Literals() {}

    static SqlLiteral of(LiteralContext literal) {
        Token token = literal.getStop();
        SqlParserPos position = Syntax.position(literal);
        SqlLiteral plain = plain(token, position);
        if (plain != null) {
            return plain;
        }
        if (token.getType() == TagusSqlLexer.BIT_STRING) {
            throw Unsupported.error("A bit string");
        }
        String text = token.getText();
        return SqlLiteral.createCharString(
                token.getType() == TagusSqlLexer.NATIONAL_STRING ? unquote(text.substring(1)) : hexText(token),
                position);
    }

    /** The literal that one token is, for all but the rare spellings; otherwise null. */
    static @Nullable SqlLiteral plain(Token token, SqlParserPos position) {
        return switch (token.getType()) {
            case TagusSqlLexer.STRING -> SqlLiteral.createCharString(string(token), position);
            case TagusSqlLexer.INTEGER, TagusSqlLexer.DECIMAL, TagusSqlLexer.FLOAT -> number(token, position);
            case TagusSqlLexer.NULL -> SqlLiteral.createNull(position);
            case TagusSqlLexer.TRUE -> SqlLiteral.createBoolean(true, position);
            case TagusSqlLexer.FALSE -> SqlLiteral.createBoolean(false, position);
            default -> null;
        };
    }

    static SqlLiteral negate(SqlNumericLiteral number) {
        return SqlLiteral.createNegative(number, number.getParserPosition());
    }

    /** {@code 0x1F} as a number. */
    static SqlLiteral hexNumber(Token token, SqlParserPos position) {
        String digits = token.getText().substring(2);
        if (digits.length() > Long.SIZE / 4) {
            throw ErrorCode.OUT_OF_RANGE.error("A hexadecimal number may have at most 16 digits");
        }
        return SqlLiteral.createExactNumeric(new BigInteger(digits, 16).toString(), position);
    }

    static String string(TerminalNode node) {
        return string(node.getSymbol());
    }

    static String string(Token token) {
        return unquote(token.getText());
    }

    /** The text of a value in a definition; null for NULL. */
    static @Nullable String text(ConstantContext constant) {
        if (constant.NULL() != null) {
            return null;
        }
        if (constant.STRING() != null) {
            return string(constant.STRING());
        }
        if (constant.number != null) {
            return (constant.DASH() == null ? "" : "-") + constant.number.getText();
        }
        return constant.getText().toLowerCase(Locale.ROOT);
    }

    static long count(TerminalNode integer) {
        return count(integer.getSymbol());
    }

    static long count(Token integer) {
        try {
            return Long.parseLong(integer.getText());
        } catch (NumberFormatException e) {
            throw SyntaxErrors.at(integer, "expected a number up to " + Long.MAX_VALUE);
        }
    }

    static int smallCount(TerminalNode integer) {
        long count = count(integer);
        if (count > Integer.MAX_VALUE) {
            throw SyntaxErrors.at(integer.getSymbol(), "expected a number up to " + Integer.MAX_VALUE);
        }
        return (int) count;
    }

    /** A number with an exponent, or with more digits than a DECIMAL or a LARGEINT has, is a DOUBLE. */
    private static SqlLiteral number(Token token, SqlParserPos position) {
        String text = token.getText();
        if (token.getType() != TagusSqlLexer.FLOAT && text.length() <= MOST_DIGITS) {
            if (text.length() <= ColumnType.MAX_DECIMAL_PRECISION) {
                return SqlLiteral.createExactNumeric(text, position);
            }
            BigDecimal exact = new BigDecimal(text);
            boolean isLargeInt =
                    exact.scale() == 0 && exact.unscaledValue().negate().bitLength() < 2 * Long.SIZE;
            if (isLargeInt || Math.max(exact.precision(), exact.scale()) <= ColumnType.MAX_DECIMAL_PRECISION) {
                return SqlLiteral.createExactNumeric(exact.toPlainString(), position);
            }
        }
        double value = Double.parseDouble(text);
        if (Double.isInfinite(value)) {
            throw ErrorCode.OUT_OF_RANGE.error(
                    "The number at line %s, column %s is too large for a DOUBLE",
                    token.getLine(), token.getCharPositionInLine() + 1);
        }
        return SqlLiteral.createApproxNumeric(Double.toString(value), position);
    }

    private static String hexText(Token token) {
        String text = token.getText();
        boolean quoted = token.getType() == TagusSqlLexer.HEX_STRING;
        String digits = text.substring(2, quoted ? text.length() - 1 : text.length());
        if (quoted && digits.length() % 2 != 0) {
            throw SyntaxErrors.at(token, "expected an even number of hexadecimal digits");
        }
        byte[] bytes = HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits);
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
        } catch (CharacterCodingException e) {
            throw ErrorCode.UNSUPPORTED.causedBy(
                    e, "Binary data is not supported: a hexadecimal literal must be UTF-8");
        }
    }

    static String unquote(String quoted) {
        char quote = quoted.charAt(0);
        int end = quoted.length() - 1;
        if (quoted.indexOf('\\') < 0 && quoted.indexOf(quote, 1) == end) {
            return quoted.substring(1, end);
        }
        StringBuilder text = new StringBuilder(end);
        int at = 1;
        while (at < end) {
            char c = quoted.charAt(at);
            if (c == '\\') {
                appendEscaped(text, quoted.charAt(at + 1));
            } else {
                text.append(c);
            }
            at += c == '\\' || c == quote ? 2 : 1;
        }
        return text.toString();
    }

    private static void appendEscaped(StringBuilder text, char c) {
        switch (c) {
            case '0' -> text.append('\0');
            case 'b' -> text.append('\b');
            case 'n' -> text.append('\n');
            case 'r' -> text.append('\r');
            case 't' -> text.append('\t');
            case 'Z' -> text.append('\032');
            // These keep their backslash, which LIKE reads.
            case '%', '_' -> text.append('\\').append(c);
            default -> text.append(c);
        }
    }
}
