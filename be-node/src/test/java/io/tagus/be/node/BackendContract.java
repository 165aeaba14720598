package io.tagus.be.node;

import org.junit.jupiter.api.Nested;

/** What every {@link Backend} does, however it is reached. */
abstract class BackendContract {
    private final TestBackends.Transport transport;

    BackendContract(TestBackends.Transport transport) {
        this.transport = transport;
    }

    @Nested
    class Fragments extends FragmentContract {
        @Override
        TestBackends.Transport transport() {
            return transport;
        }
    }

    @Nested
    class StoredFiles extends FilesContract {
        @Override
        TestBackends.Transport transport() {
            return transport;
        }
    }

    @Nested
    class TabletModel extends TabletModelContract {
        @Override
        TestBackends.Transport transport() {
            return transport;
        }
    }
}
