"""The outside world, one module or folder for each part of it."""

import os
import warnings

# Libraries read these once, at import, and every use of them is reached through this package.
os.environ.update(
    CREWAI_DISABLE_TELEMETRY="true",
    CREWAI_DISABLE_VERSION_CHECK="true",
    CREWAI_TRACING_ENABLED="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    ORT_DISABLE_TELEMETRY="1",
    OTEL_SDK_DISABLED="true",
    PTB_TIMEDELTA="1",
    # crewai would load the .env of any parent folder.
    PYTHON_DOTENV_DISABLED="1",
)
# trafilatura asks for a proxy library that nothing here uses.
warnings.filterwarnings("ignore", "SOCKS support")
