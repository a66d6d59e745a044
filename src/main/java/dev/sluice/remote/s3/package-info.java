/** S3 and the stores that speak its protocol. Requests go through the same client and gate as any other; the AWS SDK is loaded only to find credentials that the settings do not give. */
@NullMarked
package dev.sluice.remote.s3;

import org.jspecify.annotations.NullMarked;
