-- A game's mix of requests, for wrk, on a flat map. docs/load-testing.md explains it.
--   wrk -t1 -c32 -d10s --latency -s docs/examples/mixed.lua http://localhost:7070 -- map=load width=32 height=16

local settings = {
    map = "load", width = 32, height = 16, -- points are whole numbers from 0 to below these
    table = "",                            -- an FMM table; without one, flow is left out
    path = 70, flow = 15, raycast = 8, batch = 5, edit = 2, -- shares of the requests
}
local BATCH_SIZE, FLOW_POINTS, CRATES = 16, 32, 8

local threads = 0
function setup(thread)
    threads = threads + 1
    thread:set("seed", threads)
end

local function point()
    return math.random(0, settings.width - 1) .. "," .. math.random(0, settings.height - 1)
end

local function repeated(count, make)
    local items = {}
    for i = 1, count do items[i] = make() end
    return table.concat(items, ",")
end

local url, run
local edits = 0
local makers = {}

function makers.path()
    return wrk.format("GET", url .. "/path?snap=2&from=" .. point() .. "&to=" .. point())
end

function makers.raycast()
    return wrk.format("GET", url .. "/raycast?from=" .. point() .. "&to=" .. point())
end

function makers.flow()
    local points = repeated(FLOW_POINTS, function() return "[" .. point() .. "]" end)
    return wrk.format("POST", url .. "/flow", nil, ('{"table":"%s","points":[%s]}'):format(settings.table, points))
end

function makers.batch()
    local query = '{"map":"%s","query":"path","snap":2,"from":[%s],"to":[%s]}'
    local queries = repeated(BATCH_SIZE, function() return query:format(settings.map, point(), point()) end)
    return wrk.format("POST", "/v1/batch", nil, '{"queries":[' .. queries .. "]}")
end

-- Puts a crate down. Once CRATES are out it moves one of them, so the map does not fill up.
function makers.edit()
    edits = edits + 1
    local edit = '{"edits":[{"op":"%s_obstacle","id":"crate-%s-%d","circle":{"center":[%s],"radius":0.4}}]}'
    return wrk.format("PATCH", url, nil, edit:format(edits <= CRATES and "add" or "set", run, edits % CRATES, point()))
end

local wheel = {}
function init(arguments)
    for _, argument in ipairs(arguments) do
        local name, value = argument:match("^(%w+)=(.*)$")
        local old = settings[name]
        if old == nil or (type(old) == "number" and not tonumber(value)) then
            io.stderr:write(argument .. " is not a setting; the script's first lines list them\n")
            os.exit(2)
        end
        settings[name] = type(old) == "number" and tonumber(value) or value
    end
    if settings.table == "" then settings.flow = 0 end
    for _, name in ipairs({"path", "flow", "raycast", "batch", "edit"}) do
        for _ = 1, settings[name] do wheel[#wheel + 1] = makers[name] end
    end
    math.randomseed(seed)
    url, run = "/v1/maps/" .. settings.map, os.time() .. "-" .. seed
end

-- wrk asks for one request that it never sends, so the first must not be an edit.
local first = true
function request()
    local make = first and makers.path or wheel[math.random(#wheel)]
    first = false
    return make()
end
