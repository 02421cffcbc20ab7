-- A load for wrk. Its arguments: the work (poll, cycle, get, put, messages or blobs), the account's
-- name, its key in hexadecimal, a size, and a SAS to use in place of the key.
-- It counts only successes.
local ffi = require("ffi")
ffi.cdef([[
  const void *EVP_sha256(void);
  unsigned char *HMAC(const void *, const char *, int, const char *, size_t, unsigned char *, unsigned *);
  int EVP_EncodeBlock(char *, const unsigned char *, int);
]])
local crypto = ffi.load("libcrypto.so.3")
local digest, encoded = ffi.new("unsigned char[32]"), ffi.new("char[48]")

local date = os.date("!%a, %d %b %Y %H:%M:%S GMT")
local account, key, sas

local function escape(text)
  return (text:gsub("[^%w]", function(letter) return ("%%%02X"):format(letter:byte()) end))
end

local function build(method, path, body, receipt)
  local headers = { ["x-ms-version"] = "2021-04-10", ["x-ms-date"] = date }
  local is_upload = method == "PUT"
  headers["x-ms-blob-type"] = is_upload and "BlockBlob" or nil
  local query = { receipt and "popreceipt=" .. escape(receipt) or nil }
  if sas then
    query[#query + 1] = sas
  else
    local text = ("%s\n\n\n%s\n\n\n\n\n\n\n\n\n%sx-ms-date:%s\nx-ms-version:2021-04-10\n/%s/%s%s%s"):format(
      method, body and #body or "", is_upload and "x-ms-blob-type:BlockBlob\n" or "", date,
      account, account, path, receipt and "\npopreceipt:" .. receipt or "")
    crypto.HMAC(crypto.EVP_sha256(), key, #key, text, #text, digest, nil)
    local size = crypto.EVP_EncodeBlock(encoded, digest, 32)
    headers["Authorization"] = "SharedKey " .. account .. ":" .. ffi.string(encoded, size)
  end
  return wrk.format(method, "/" .. account .. path .. (#query > 0 and "?" .. table.concat(query, "&") or ""),
    headers, body)
end

local function put_message(size)
  return build("POST", "/jobs/messages",
    "<QueueMessage><MessageText>" .. ("x"):rep(size) .. "</MessageText></QueueMessage>")
end

local function new_blobs(size)
  local content, run, sent = ("x"):rep(size), os.time(), 0
  request = function()
    sent = sent + 1
    return build("PUT", ("/files/orders/%d/%d.json"):format(run, sent), content)
  end
end

local function cycle()
  local put = put_message(100)
  local get = build("GET", "/jobs/messages")
  local due = {}
  request = function() return table.remove(due) or put end
  response = function(status, _, body)
    if status == 201 then
      due[#due + 1] = get
    elseif status == 200 then
      local id, receipt = body:match("<MessageId>(.-)<.-<PopReceipt>(.-)<")
      if id then due[#due + 1] = build("DELETE", "/jobs/messages/" .. id, nil, receipt) end
    end
  end
end

local function in_turn(requests)
  local sent = 0
  request = function()
    sent = sent + 1
    return requests[sent % #requests + 1]
  end
end

-- wrk looks for these before `init` has chosen them.
function request() end
if os.getenv("READS_ANSWERS") then function response() end end

function init(arguments)
  local work, size = arguments[1], tonumber(arguments[4])
  account = arguments[2]
  key = arguments[3]:gsub("..", function(pair) return string.char(tonumber(pair, 16)) end)
  sas = arguments[5]
  if work == "cycle" then
    cycle()
  elseif work == "messages" then
    in_turn({ put_message(size) })
  elseif work == "blobs" then
    new_blobs(size)
  elseif work == "put" then
    local uploads = {}
    for number = 1, math.min(1000, 2 ^ 26 / size) do
      uploads[number] = build("PUT", "/files/" .. number, ("x"):rep(size))
    end
    in_turn(uploads)
  else
    in_turn({ build("GET", work == "poll" and "/empty/messages" or "/files/small") })
  end
end

function done(summary)
  print(("successes a second: %f"):format((summary.requests - summary.errors.status) / summary.duration * 1e6))
end
