package io.tagus.fe.engine.system;

import io.tagus.fe.engine.session.SystemVariables;
import java.util.List;

/** What the server has where MySQL has a choice of engines, character sets and collations. */
public final class ServerFacts {
    public static final String CHARACTER_SET = SystemVariables.CHARACTER_SET;

    /** Text compares by its bytes. */
    public static final String COLLATION = SystemVariables.COLLATION;

    /** Name, support, comment, transactions, XA, savepoints. */
    public static final List<Object> ENGINE_ROW =
            List.of(Described.ENGINE, "DEFAULT", "Replicated columnar storage", "YES", "NO", "YES");

    private static final String DESCRIPTION = "UTF-8 Unicode";
    private static final int MOST_BYTES = 4;
    private static final int COLLATION_ID = 309;

    /** Name, description, default collation, most bytes a character: the order of SHOW CHARSET. */
    public static final List<Object> SHOWN_CHARACTER_SET_ROW =
            List.of(CHARACTER_SET, DESCRIPTION, COLLATION, MOST_BYTES);

    static final List<Object> CHARACTER_SET_ROW = List.of(CHARACTER_SET, COLLATION, DESCRIPTION, MOST_BYTES);

    /** Name, character set, id, default, compiled, sort length. */
    public static final List<Object> COLLATION_ROW = List.of(COLLATION, CHARACTER_SET, COLLATION_ID, "Yes", "Yes", 1);

    private ServerFacts() {}
}
