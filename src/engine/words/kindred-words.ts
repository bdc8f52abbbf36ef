/**
 * Words of software at large that stand for each other, in English and Japanese. They join a question to specs in the
 * other language, and code to Japanese prose. No word of any one field belongs here.
 */
export const KINDRED_WORDS = `
create add new 作成 追加 新規
delete remove 削除 消去
update modify edit 更新 変更 編集
save store persist 保存 永続化
load fetch retrieve 取得 読込
list 一覧 リスト
search find lookup 検索
sort order 順序 ソート 並び順
filter フィルタ 絞込
show display render 表示
send submit 送信
receive 受信
generate 生成
calculate compute formula 計算 算出
convert transform 変換
validate verify check 検証 チェック バリデーション
parse 解析 パース
start begin 開始
stop halt abort 停止 中断
complete finish 完了
cancel キャンセル 取消
retry リトライ 再試行
replace supersede 置換 差し替え 置き換え
deprecate obsolete retire 廃止 非推奨
migrate upgrade 移行 マイグレーション
import インポート 取込
export エクスポート
upload アップロード
download ダウンロード
enable 有効
disable off 無効
allow permit 許可 許容
reject deny refuse forbid 拒否 禁止
required mandatory 必須
optional 任意 オプション
default デフォルト 既定
error failure エラー 失敗 異常
exception 例外
warning 警告
success 成功 正常
missing absent 欠落 不足
empty blank 空
duplicate unique 重複 一意
conflict collision 競合 衝突
limit maximum max cap quota 上限 制限 最大
minimum min 下限 最小
threshold 閾値
timeout deadline タイムアウト
expire expiry expiration ttl 期限 失効
priority precedence 優先
config configuration setting 設定
environment env 環境
parameter param argument arg パラメータ 引数
option flag オプション フラグ
input 入力
output 出力
request リクエスト 要求
response レスポンス 応答
result 結果
status state 状態 ステータス
type kind 種別 種類
format 形式 フォーマット
field attribute property フィールド 属性 項目
schema スキーマ
entity model エンティティ モデル
database db データベース
table テーブル
index インデックス 索引
cache キャッシュ
file ファイル
directory folder dir ディレクトリ フォルダ
path location パス 場所 配置
name naming 名前 名称 命名
version バージョン
date time timestamp 日時 日付 時刻
count 件数
total sum 合計
amount 金額 数量
price cost fee 価格 料金
payment pay 支払 決済
user ユーザー 利用者
admin administrator 管理者
account アカウント
login signin authenticate auth ログイン 認証
logout signout ログアウト
authorize permission privilege 認可 権限
role ロール 役割
secret credential sensitive 機密 秘密
password パスワード
token トークン
session セッション
encrypt 暗号化
hash digest ハッシュ
log logging ログ
notify notification alert 通知
message メッセージ
email mail メール
event イベント
screen page 画面 ページ
button ボタン
command コマンド
api endpoint エンドポイント
test テスト
requirement 要件
spec specification 仕様
design 設計
document doc ドキュメント 文書
rule policy ルール 規則 規約
link reference リンク 参照
dependency depend 依存
parent ancestor 親
child descendant 子
history 履歴
performance latency 性能 パフォーマンス
security セキュリティ
concurrent parallel 並行 並列
sync synchronize 同期
`;
