/* The settings of a `coreclr` configuration, as `launch` and `attach` carry them. */
#pragma once

#include "dap/adapter.h"

/* These keep the arguments, and set the session's target and settings from them. */
MUST_CHECK bool settings_read_launch(Adapter *adapter, const json_t *arguments, Error *error);
MUST_CHECK bool settings_read_attach(Adapter *adapter, const json_t *arguments, Error *error);
