package io.tagus.common.type;

/** The scalar types. Each names the Java class that holds its values; SQL NULL is {@code null}. */
public enum TypeKind {
    /** {@link Boolean}. */
    BOOLEAN,
    /** {@link Long}, as for every integer type. */
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    /** {@link Float}. */
    FLOAT,
    /** {@link Double}. */
    DOUBLE,
    /** {@link java.math.BigDecimal}, with the type's scale. */
    DECIMAL,
    /** {@link java.time.LocalDate}. */
    DATE,
    /** {@link java.time.LocalDateTime}. */
    DATETIME,
    /** {@link String}, as for every text type. */
    CHAR,
    VARCHAR,
    STRING;

    public boolean isInteger() {
        return this == TINYINT || this == SMALLINT || this == INT || this == BIGINT;
    }

    public boolean isFloatingPoint() {
        return this == FLOAT || this == DOUBLE;
    }

    public boolean isNumber() {
        return isInteger() || isFloatingPoint() || this == DECIMAL;
    }

    public boolean isTemporal() {
        return this == DATE || this == DATETIME;
    }

    public boolean isText() {
        return this == CHAR || this == VARCHAR || this == STRING;
    }
}
