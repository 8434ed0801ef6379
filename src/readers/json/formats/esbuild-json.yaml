# esbuild --metafile
key: outputs
claims: ['/"outputs"\s*:\s*\{/', '/"inputs"\s*:\s*\{/', '/"imports"\s*:\s*\[/', '/"bytes"\s*:/']
json:
  rows: outputs.*
  metrics:
    size: {path: bytes, unit: B}
