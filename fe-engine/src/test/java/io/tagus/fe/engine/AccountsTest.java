package io.tagus.fe.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.Draft;
import io.tagus.fe.catalog.model.Password;
import io.tagus.fe.catalog.model.User;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Addresses are only matched as text here; those that are not loopback are from the documentation ranges. */
class AccountsTest {
    @ParameterizedTest
    @CsvSource({
        "192.0.2.7, 192.0.2.7",
        "192.0.2.8, 192.0.2._",
        "192.0.2.80, 192.0.%",
        "198.51.100.1, %",
        "127.0.0.1, 127.0.0.1",
        "127.0.0.2, localhost",
        "::1, localhost"
    })
    void takesTheMostSpecificHost(String address, String host) {
        CatalogState state = accounts("ana", "%", "192.0.%", "192.0.2._", "localhost", "192.0.2.7", "127.0.0.1");
        assertThat(Accounts.match(state, "ana", address)).map(User::host).contains(host);
    }

    @Test
    void matchesNoOtherNameOrHost() {
        CatalogState state = accounts("ana", "localhost", "192.%.%.%1");
        assertThat(Accounts.match(state, "Ana", "127.0.0.1")).isEmpty();
        assertThat(Accounts.match(state, "ana", "192.0.2.10")).isEmpty();
        assertThat(Accounts.match(state, "ana", "192.0.2.11")).isPresent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"root", "admin"})
    void aBuiltInUserWithNoPasswordIsOnlyForThisMachine(String name) {
        CatalogState state = accounts(name, "%");
        assertThat(Accounts.match(state, name, "127.0.0.1")).isPresent();
        assertThat(Accounts.match(state, name, "192.0.2.7")).isEmpty();

        Draft draft = new Draft(CatalogState.EMPTY, 1, 100);
        draft.put(new User(draft.newId(), name, "%", Password.of("one"), List.of(), List.of(), List.of()));
        assertThat(Accounts.match(draft.state(), name, "192.0.2.7")).isPresent();
    }

    private static CatalogState accounts(String name, String... hosts) {
        Draft draft = new Draft(CatalogState.EMPTY, 1, 100);
        for (String host : hosts) {
            draft.put(new User(draft.newId(), name, host, null, List.of(), List.of(), List.of()));
        }
        return draft.state();
    }
}
