package io.tagus.fe.catalog.rights;

/** The accounts and roles that every cluster has. */
public final class BuiltIn {
    public static final String ROOT = "root";
    public static final String ADMIN = "admin";
    public static final String OPERATOR_ROLE = "operator";
    public static final String ADMIN_ROLE = "admin";
    public static final String ANY_HOST = "%";

    private BuiltIn() {}

    public static boolean isUser(String name) {
        return name.equals(ROOT) || name.equals(ADMIN);
    }

    public static boolean isRole(String name) {
        return name.equals(OPERATOR_ROLE) || name.equals(ADMIN_ROLE);
    }
}
