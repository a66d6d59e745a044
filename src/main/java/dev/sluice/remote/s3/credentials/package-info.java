/** Finds AWS credentials where the AWS CLI would, for a remote that is given no keys. */
@NullMarked
package dev.sluice.remote.s3.credentials;

import org.jspecify.annotations.NullMarked;
