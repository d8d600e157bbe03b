/* The settings of a `coreclr` configuration, as `launch` and `attach` carry them. */
#pragma once

#include "dap/adapter.h"

/* One adapter sets this for another: see offer_to_client. */
#define SETTING_OFFERED "__offered"

/* These keep the arguments, and set the session's target and settings from them. */
MUST_CHECK bool settings_read_launch(Adapter *adapter, const json_t *arguments, Error *error);
MUST_CHECK bool settings_read_attach(Adapter *adapter, const json_t *arguments, Error *error);
