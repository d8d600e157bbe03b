-- Sets nvim-dap up for ilk, which is on PATH or named in vim.g.ilk_path.
local dap = require("dap")

local function program()
  return vim.g.ilk_path or "ilk"
end

local function ask_for_program()
  local path = vim.fn.input("Program: ", vim.fn.getcwd() .. "/", "file")
  return path ~= "" and path or dap.ABORT
end

local function pick_process()
  local processes = vim.fn.systemlist({ program(), "debug", "--list" })
  local picked = require("dap.ui").pick_one(processes, "Process: ", tostring)
  return picked and tonumber(picked:match("%d+")) or dap.ABORT
end

dap.adapters.ilk = function(start)
  start({ type = "executable", command = program(), args = { "dap" } })
end

vim.filetype.add({ extension = { il = "il" } })

for _, filetype in ipairs({ "cs", "vb", "fsharp", "il" }) do
  dap.configurations[filetype] = vim.list_extend(dap.configurations[filetype] or {}, {
    { name = "Launch with ilk", type = "ilk", request = "launch", program = ask_for_program },
    { name = "Attach with ilk", type = "ilk", request = "attach", processId = pick_process },
  })
end
