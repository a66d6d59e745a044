package dev.sluice.store.db;

import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalConnectionFactoryConfigurationSupplier;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import java.time.Duration;
import java.util.Properties;

public final class Pools {
    private Pools() {}

    public static AgroalDataSource open(
            Class<? extends java.sql.Driver> driver, String url, Properties properties, int size, Duration wait) {
        var settings = new AgroalDataSourceConfigurationSupplier()
                .connectionPoolConfiguration(pool -> pool.maxSize(size)
                        .acquisitionTimeout(wait)
                        .connectionValidator(ConnectionValidator.defaultValidatorWithTimeout(2))
                        .idleValidationTimeout(Duration.ofSeconds(5))
                        .connectionFactoryConfiguration(factory -> {
                            for (String name : properties.stringPropertyNames()) {
                                set(factory, name, properties.getProperty(name));
                            }
                            return factory.connectionProviderClass(driver)
                                    .jdbcUrl(url)
                                    .trackJdbcResources(false);
                        }));
        return new io.agroal.pool.DataSource(settings.get());
    }

    /** Agroal refuses a login among the driver's properties. */
    private static void set(AgroalConnectionFactoryConfigurationSupplier factory, String name, String value) {
        switch (name) {
            case "user" -> factory.principal(new NamePrincipal(value));
            case "password" -> factory.credential(new SimplePassword(value));
            default -> factory.jdbcProperty(name, value);
        }
    }
}
